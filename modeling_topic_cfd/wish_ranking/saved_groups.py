"""Groups in a file that users edit, and apply to later reviews."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import yaml

from ..errors import InputError, first_line, listed
from ..inference import ready
from ..model.asks import KINDS
from ..outputs.keeping import write_whole
from ..settings_files import RepeatedKeyError, parsed_yaml
from .phrases import Phrases, phrase_of
from .results import RANKED_KINDS

FORMAT_VERSION = 2
_FIRST_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # the default in version 1
_TRUTH = dict.fromkeys(("yes", "true", "y", "1"), True) | dict.fromkeys(("no", "false", "n", "0", ""), False)
_EDITABLE = ("name", "kind", "drop")
_INSTRUCTIONS = """\
# Groups of wishes. Apply them with: topic-cfd wishes found.jsonl --groups THIS_FILE
#   To rename a group, change its name.
#   To merge groups, give them the same name and kind.
#   To drop a group, write drop: yes. Its sentences are still counted, apart from the ranking.
"""


@dataclass(frozen=True)
class Group:
    key: str  # such as "regret-2". It starts with the kind of its finds, which the user's `kind` may overrule
    name: str
    kind: str
    phrases: Phrases
    is_dropped: bool = False

    @property
    def found_kind(self) -> str:
        return self.key.partition("-")[0]


@dataclass(frozen=True)
class SavedGroups:
    encoder: str
    groups: Sequence[Group]
    ungrouped: frozenset[str] = frozenset()  # phrases that fitted none of the groups, and must not join one later

    @classmethod
    def read(cls, path: Path) -> Self:
        content = _parsed(path)
        try:
            if (version := int(content["format_version"])) > FORMAT_VERSION:
                raise ValueError(f"its format version is {version}, and this code reads up to {FORMAT_VERSION}")
            entries = (content["groups"] or {}).items()
            groups = [_group(key, entry, content["phrases"]) for key, entry in entries]
            saved = cls(str(content["encoder"]), groups, frozenset(content.get("ungrouped") or ()))
            return saved._from_version_1() if version == 1 else saved
        except KeyError as error:
            raise InputError(f"{path} lacks {error}. Name a file that --save-groups wrote.") from None
        except (TypeError, AttributeError):
            raise InputError(f"{path} is not laid out as groups. Name a file that --save-groups wrote.") from None
        except ValueError as error:
            raise InputError(f"{path} cannot be used: {first_line(error)}.") from None

    def _from_version_1(self) -> Self:
        """Its phrases are a direction and a subject, as in "longer: cable", and read well without the colon."""
        groups = [
            replace(group, phrases={phrase_of(phrase.replace(":", " ")): n for phrase, n in group.phrases.items()})
            for group in self.groups
        ]
        encoder = ready.PHRASE_ENCODER if self.encoder == _FIRST_ENCODER else self.encoder
        return replace(self, encoder=encoder, groups=groups)

    def write(self, path: Path) -> None:
        """Written by hand, since a library would neither keep a group to one line nor write comments."""
        lines = [f"format_version: {FORMAT_VERSION}", f"encoder: {_quoted(self.encoder)}", "", "groups:"]
        for group in self.groups:
            drop = "yes" if group.is_dropped else "no"
            lines.append(f"  {group.key}: {{name: {_quoted(group.name)}, kind: {group.kind}, drop: {drop}}}")
        lines += ["", "# What each group is recognised by. You need not edit this part.", "phrases:"]
        lines += [f"  {group.key}: {_quoted(group.phrases)}" for group in self.groups]
        lines += ["", f"ungrouped: {_quoted(sorted(self.ungrouped))}"]
        write_whole(path, _INSTRUCTIONS + "\n".join(lines) + "\n")


def _parsed(path: Path) -> Any:
    """Every value stays text, so that a group can be called No or 007."""
    if not path.is_file():
        raise InputError(f"--groups {path}: there is no such file. Write one with --save-groups.")
    try:
        return parsed_yaml(path.read_bytes())
    except RepeatedKeyError as error:
        raise InputError(f"{path}, {error}. Keep each key as it was. To merge groups, give them one name.") from None
    except yaml.MarkedYAMLError as error:
        line = (error.context_mark or error.problem_mark).line + 1  # type: ignore[union-attr]
        raise InputError(f"{path}, line {line}: {error.problem}. Keep each name in straight double quotes.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} cannot be read ({first_line(error)}). Save it as UTF-8.") from None


def _group(key: str, entry: dict[str, str], phrases: dict[str, dict[str, str]]) -> Group:
    if strange := entry.keys() - set(_EDITABLE):
        raise ValueError(f"{key} has {listed(sorted(strange))}. It takes {listed(_EDITABLE)}, with the name in quotes")
    name, kind, drop = (" ".join(entry.get(field, "").split()) for field in _EDITABLE)
    if not name:
        raise ValueError(f"{key} has no name")
    if kind.lower() not in KINDS:
        raise ValueError(f"the kind of {key} is {kind!r}, not one of {listed(KINDS)}")
    if drop.lower() not in _TRUTH:
        raise ValueError(f"{key} has drop: {drop}. Write yes or no")
    if key.partition("-")[0] not in RANKED_KINDS or not phrases.get(key):
        raise ValueError(f"{key} has no phrases. Change only what follows a group's key")
    counts = {phrase: max(1, int(count)) for phrase, count in phrases[key].items()}
    return Group(key, name, kind.lower(), counts, _TRUTH[drop.lower()])


def _quoted(value: str | Phrases | list[str]) -> str:
    """JSON is YAML too, once no control character is left in it."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
