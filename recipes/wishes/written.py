"""The sentences and phrases that a language model wrote. recipes/README.md describes their files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from modeling_topic_cfd.data.labels import NO_LABEL
from modeling_topic_cfd.model.asks import FORMS, KINDS, PRODUCT, WISH

from ..review_labels import Sentence

FOLDER = Path(__file__).parent
SENTENCE_FILES = ("sentences", "reviews", "fragments", "counterfactuals")
_TAGS = {form[0]: (PRODUCT, form) for form in FORMS} | {kind: (kind, WISH) for kind in KINDS[1:]}
_MARK = re.compile(rf"\[(?:(?P<tag>{'|'.join(_TAGS)}):)?(?P<thing>[^][|]+)(?:\|(?P<wish>[^][]+))?\]")


def written_sentences(name: str = "sentences") -> Iterator[Sentence]:
    for product, section, line in _lines(name):
        language, marked = line.split("\t", 1)
        text, asks = unmarked(marked, None if section.startswith("(") else section)
        # The other sections may hold a fault or not.
        fault = 1 if section == "(fault)" else NO_LABEL
        # In the real reviews, the form agrees with the label of counterfactuals 98 times in 100.
        forms = {ask["form"] for ask in asks}
        label = 1 if WISH in forms else 0 if fault == 1 or (forms and None not in forms) else NO_LABEL
        yield {"text": text, "language": language, "product": product, "asks": asks, "fault": fault, "label": label}


def written_phrases() -> Iterator[tuple[str, str, str]]:
    """The product, the wish's name and a phrase for it."""
    for product, _, line in _lines("phrases"):
        phrases = [phrase.strip() for phrase in line.split("|")]
        yield from ((product, phrases[0], phrase) for phrase in phrases if phrase)


def simulated_phrases() -> Iterator[tuple[str, str | None, str, bool]]:
    """The product, the wish's name or None for a vague phrase, the phrase, and whether it would do as a name."""
    for product, _, line in _lines("exports"):
        wish, *phrases = (phrase.strip() for phrase in line.split("|"))
        for phrase in filter(None, phrases):
            yield product, None if wish == "(vague)" else wish, phrase.removeprefix("+"), phrase.startswith("+")


def unmarked(marked: str, wish: str | None = None) -> tuple[str, list[dict[str, Any]]]:
    """The plain text of "Add [r:a timer]", and its asks."""
    text, asks, position = "", [], 0
    for mark in _MARK.finditer(marked):
        text += marked[position : mark.start()]
        kind, form = _TAGS.get(mark["tag"], (None, None))
        span = {"start": len(text), "end": len(text) + len(mark["thing"])}
        asks.append(span | {"kind": kind, "form": form, "wish": mark["wish"] or wish})
        text, position = text + mark["thing"], mark.end()
    return text + marked[position:], asks


def _lines(name: str) -> Iterator[tuple[str, str, str]]:
    """Each with the product and the section that it stands under."""
    product = section = ""
    for line in (FOLDER / "written" / f"{name}.txt").read_text("utf-8").split("\n"):
        if line.startswith("# product: "):
            product = line.removeprefix("# product: ")
        elif line.startswith("## "):
            section = line.removeprefix("## ")
        elif line.strip():
            yield product, section, line
