"""YAML and JSON that users edit. Of two equal keys the libraries would keep the later, and say nothing."""

import json
from collections import Counter
from typing import Any

import yaml

from .errors import listed

_LEVELS = 4  # which also ends an alias that holds itself


class RepeatedKeyError(ValueError):
    pass


def parsed_yaml(content: bytes) -> Any:
    """Every value stays text. YAML would read `no` as false, `007` as a number and `2e-5` as text."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    _check_keys(yaml.compose(content, loader), _LEVELS)
    return yaml.load(content, loader)


def parsed_json(content: bytes) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
            raise RepeatedKeyError(f"{listed(repeated[:1])} occurs twice")
        return dict(pairs)

    return json.loads(content, object_pairs_hook=mapping)


def _check_keys(node: yaml.Node | None, levels: int) -> None:
    seen = set()
    for key, value in node.value if levels and isinstance(node, yaml.MappingNode) else ():
        if (name := str(key.value)) in seen:
            raise RepeatedKeyError(f"line {key.start_mark.line + 1}: {listed([name])} occurs twice")
        seen.add(name)
        _check_keys(value, levels - 1)
