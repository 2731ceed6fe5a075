"""Groups in a file that users edit, and apply to later reviews."""

import json
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Self

import yaml

from ..errors import InputError, first_line, listed
from ..inference import ready
from ..model.asks import KINDS, PRODUCT
from ..outputs.keeping import write_whole
from ..settings_files import RepeatedKeyError, parsed_yaml
from ..text.masking import masked
from .phrases import Phrases, phrase_of
from .results import RANKED_KINDS, Find

FORMAT_VERSION = 2
UNGROUPED, NO_WISH = "ungrouped", "no wish"  # where a sentence can be moved to, besides a group
_FIRST_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # the default in version 1
_TRUTH = dict.fromkeys(("yes", "true", "y", "1"), True) | dict.fromkeys(("no", "false", "n", "0", ""), False)
_EDITABLE = ("name", "kind", "drop", "phrases")
_KEY = re.compile(rf"({'|'.join(RANKED_KINDS)})-\d+")
_WHAT_TO_GIVE = "Give saved groups, or names with phrases, as in Dark mode: [dark mode, night theme]."
INSTRUCTIONS = """\
# Groups of wishes. Apply them with: topic-cfd wishes found.jsonl --groups THIS_FILE
#   To rename a group, change its name.
#   To merge groups, give them the same name and kind.
#   To drop a group, write drop: yes. Its sentences are still counted, apart from the ranking.
#   To add a wish of your own, add a line under groups, such as   Dark mode: [dark mode, night theme]
"""


@dataclass(frozen=True)
class Group:
    key: str  # such as "regret-2". It starts with the kind of its finds, which the user's `kind` may overrule
    name: str
    kind: str
    phrases: Phrases
    is_dropped: bool = False
    written: tuple[str, ...] = ()  # the user's own phrases, which collect whatever says the same

    @property
    def found_kind(self) -> str:
        return self.key.partition("-")[0]


@dataclass(frozen=True)
class SavedGroups:
    encoder: str | None
    groups: Sequence[Group]
    ungrouped: frozenset[str] = frozenset()  # phrases that fitted none of the groups, and must not join one later
    # The place of each ask that was moved, by its sentence and its phrase. An empty phrase stands for all of them.
    moved: Mapping[tuple[str, str], str] = field(default_factory=dict)

    @classmethod
    def read(cls, source: Path | Mapping[str, Any]) -> Self:
        """A user's own wishes need nothing around them."""
        name, content = (str(source), _parsed(source)) if isinstance(source, Path) else ("--groups", source)
        try:
            content = content if {"format_version", "groups"} & content.keys() else {"groups": content}
            if (version := int(content.get("format_version", FORMAT_VERSION))) > FORMAT_VERSION:
                raise ValueError(f"its format version is {version}, and this code reads up to {FORMAT_VERSION}")
            groups = list(_groups(content["groups"] or {}, content.get("phrases") or {}))
            moved = dict(_move(entry, groups) for entry in content.get("moved") or ())
            saved = cls(content.get("encoder"), groups, frozenset(content.get("ungrouped") or ()), moved)
            return saved._from_version_1() if version == 1 else saved
        except KeyError as error:
            raise InputError(f"{name} lacks {error}. {_WHAT_TO_GIVE}") from None
        except (TypeError, AttributeError):
            raise InputError(f"{name} is not laid out as groups. {_WHAT_TO_GIVE}") from None
        except ValueError as error:
            raise InputError(f"{name} cannot be used: {first_line(error)}.") from None

    def place_of(self, find: Find) -> str | None:
        """A group's key, `UNGROUPED` or `NO_WISH`, if the user moved this ask."""
        if not self.moved:
            return None
        sentence = sentence_key(find.sentence)
        return self.moved.get((sentence, find.phrase)) or self.moved.get((sentence, ""))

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
            fields = f"name: {_quoted(group.name)}, kind: {group.kind}, drop: {'yes' if group.is_dropped else 'no'}"
            written = f", phrases: {_quoted(group.written)}" if group.written else ""
            lines.append(f"  {group.key}: {{{fields}{written}}}")
        lines += ["", "moved:"]
        for (sentence, wanted), place in self.moved.items():
            lines.append(f"  - {{to: {place}, wanted: {_quoted(wanted)}, sentence: {_quoted(sentence)}}}")
        lines += ["", "# What each group is recognised by. You need not edit this part.", "phrases:"]
        lines += [f"  {group.key}: {_quoted(group.phrases)}" for group in self.groups]
        lines += ["", f"ungrouped: {_quoted(sorted(self.ungrouped))}"]
        write_whole(path, INSTRUCTIONS + "\n".join(lines) + "\n")


def sentence_key(sentence: str) -> str:
    """Equal sentences move together. It is masked because the page, which writes it, has no other."""
    return phrase_of(masked(sentence))


def free_keys(kind: str, taken: Container[str]) -> Iterator[str]:
    return (key for number in count(1) if (key := f"{kind}-{number}") not in taken)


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


def _groups(entries: Mapping[str, Any], phrases: Mapping[str, Any]) -> Iterator[Group]:
    keys = free_keys(PRODUCT, entries)
    for key, entry in entries.items():
        if not isinstance(entry, Mapping):
            entry = {"name": key, "kind": PRODUCT, "phrases": entry or key}
        group = _group(key, entry, phrases.get(key))
        yield group if _KEY.fullmatch(key) else replace(group, key=next(keys))


def _group(key: str, entry: Mapping[str, Any], phrases: Any) -> Group:
    if strange := entry.keys() - set(_EDITABLE):
        raise ValueError(f"{key} has {listed(sorted(strange))}. It takes {listed(_EDITABLE)}, with the name in quotes")
    defaults = {"name": "", "kind": PRODUCT, "drop": ""}
    name, kind, drop = (" ".join(str(entry.get(field, default)).split()) for field, default in defaults.items())
    if not name:
        raise ValueError(f"{key} has no name")
    if kind.lower() not in KINDS:
        raise ValueError(f"the kind of {key} is {kind!r}, not one of {listed(KINDS)}")
    if drop.lower() not in _TRUTH:
        raise ValueError(f"{key} has drop: {drop}. Write yes or no")
    written, counts = _written(entry.get("phrases")), {}
    if isinstance(phrases, Mapping):
        counts = {phrase: max(1, int(count)) for phrase, count in phrases.items()}
    elif not (written := written + _written(phrases)):
        raise ValueError(f"{key} has no phrases. Keep a saved group's key, and give one of your own phrases: [a, b]")
    return Group(key, name, kind.lower(), counts, _TRUTH[drop.lower()], written)


def _written(given: Any) -> tuple[str, ...]:
    return tuple(filter(None, map(phrase_of, given.split(",") if isinstance(given, str) else given or ())))


def _move(entry: Mapping[str, str], groups: Sequence[Group]) -> tuple[tuple[str, str], str]:
    places = {group.name.casefold(): group.key for group in groups}
    places |= {place: place for place in (UNGROUPED, NO_WISH, *(group.key for group in groups))}
    if (place := places.get(entry["to"].casefold())) is None:
        raise ValueError(f"a sentence is moved to {entry['to']!r}, which is no group, {UNGROUPED!r} or {NO_WISH!r}")
    return (sentence_key(entry["sentence"]), phrase_of(entry.get("wanted", ""))), place


def _quoted(value: Any) -> str:
    """JSON is YAML too, once no control character is left in it."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
