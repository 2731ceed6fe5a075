"""What a run and a report say about the languages of the documents."""

from collections import Counter
from collections.abc import Iterator, Mapping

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


def language_warnings(documents: Mapping[str, int], origin: Origin | None) -> Iterator[str]:
    """None for a detector that doesn't say in which languages it was measured."""
    if origin is None or origin.languages is None:
        return
    doubtful = {
        f"for which {origin.detector} was not measured": documents.keys() - {*origin.languages, UNDETERMINED},
        f"in which {origin.detector} scores under 70 of 100": set(origin.weak_languages or ()),
    }
    for reason, codes in doubtful.items():
        counts = {code: count for code, count in documents.items() if code in codes}
        if (share := sum(counts.values()) / max(1, sum(documents.values()))) >= _MUCH_OF_A_FILE:
            yield (
                f"{share:.0%} of the documents are in a language {reason} ({listed_languages(counts)}). "
                "It may miss more there, so check a sample before you rely on it."
            )
