"""What a run and a report say about the languages of the documents."""

from collections import Counter
from collections.abc import Mapping

from ..inference.origin import Origin
from ..text.language import UNDETERMINED, language_name

_MOST_NAMED = 5
_MUCH_OF_A_FILE = 0.1


def listed_languages(documents: Mapping[str, int]) -> str:
    """Such as "English 1,200, German 300, undetermined 12"."""
    ranked = Counter(documents).most_common()
    named = [f"{language_name(code)} {count:,}" for code, count in ranked[:_MOST_NAMED]]
    others = sum(count for _, count in ranked[_MOST_NAMED:])
    return ", ".join([*named, f"other languages {others:,}"] if others else named)


def unmeasured_warning(documents: Mapping[str, int], origin: Origin | None) -> str | None:
    """None also for a detector that doesn't say in which languages it was measured."""
    if origin is None or origin.languages is None:
        return None
    unmeasured = {code: count for code, count in documents.items() if code not in (*origin.languages, UNDETERMINED)}
    share = sum(unmeasured.values()) / max(1, sum(documents.values()))
    if share < _MUCH_OF_A_FILE:
        return None
    return (
        f"{share:.0%} of the documents are in a language for which {origin.detector} was not measured "
        f"({listed_languages(unmeasured)}). It may miss more there, so check a sample before you rely on it."
    )
