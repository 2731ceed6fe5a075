"""The whole words of a text that can say what it is about."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import regex
import stopwordsiso
from icu4py.breakers import WordBreaker

# Words that announce a counterfactual. In a topic they would leak the label into θ.
CLUE_WORDS = frozenset(
    """
    wish wished wishes wishing hope hoped hopes hoping want wanted expect expected expecting suppose supposed thought
    would could should might must instead except without unless otherwise imagine miss missed missing woulda coulda
    shoulda wünschen wünsche wünschte gewünscht wünschenswert hätte hätten hättest wäre wären würde würden könnte
    könnten sollte sollten müsste müssten dürfte gäbe fände käme bräuchte gewesen gewollt gedacht erwartet gehofft
    erhofft statt anstatt anstelle fehlt fehlen vermisse 思い 思う 思っ 思え 欲しい 欲しく 良い 良く 良か 助かり 助かる
    更に 少し もう少し
    """.split()  # noqa: SIM905
)

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_DENSE_SCRIPT = regex.compile(r"[\p{Han}\p{Katakana}\p{Hangul}]")
_HIRAGANA_ONLY = regex.compile(r"[\p{Hiragana}ー]+")
# ICU cuts an inflected verb or adjective after its stem, which leaves no word to show.
_INFLECTED_STEM = regex.compile(r"\p{Han}\p{Hiragana}?")
_KATAKANA_RUN = regex.compile(r"([\p{Katakana}ー]+)")
_LEAST_LANGUAGE_SHARE = 0.02
_LANGUAGE_SAMPLE_SIZE = 2000


def split_words(text: str) -> list[str]:
    """Lower-case words, by Unicode's rules and, for languages written without spaces, ICU's dictionaries."""
    words: list[str] = []
    # A run of katakana is one loanword, which the dictionary would cut up if it didn't know it.
    for index, part in enumerate(_KATAKANA_RUN.split(unicodedata.normalize("NFKC", text).lower())):
        words += [part] if index % 2 else WordBreaker(part, "en")
    return [word for word in words if _LETTERS.fullmatch(word)]


def content_words(texts: Sequence[str]) -> list[set[str]]:
    """The distinct words of each text, less clue words and the stop words of the languages found in `texts`."""
    sentences = [split_words(text) for text in texts]
    excluded = CLUE_WORDS | stopwordsiso.stopwords(languages_of(sentences))
    kept = {word for word in set().union(*sentences) if word not in excluded and _can_carry_meaning(word)}
    return [kept.intersection(words) for words in sentences]


def languages_of(sentences: Sequence[Sequence[str]]) -> list[str]:
    """The languages whose stop words fit a fair share of the sentences best. All lists at once remove too much."""
    stop_words = {language: stopwordsiso.stopwords(language) for language in sorted(stopwordsiso.langs())}
    sample = sentences[:: len(sentences) // _LANGUAGE_SAMPLE_SIZE + 1]
    votes: Counter[str] = Counter()
    for words in sample:
        hits = Counter({language: len(listed.intersection(words)) for language, listed in stop_words.items()})
        (language, best), (_, second) = hits.most_common(2)
        if best > second:
            votes[language] += 1
    return [language for language, count in votes.most_common() if count >= _LEAST_LANGUAGE_SHARE * len(sample)]


def _can_carry_meaning(word: str) -> bool:
    if _HIRAGANA_ONLY.fullmatch(word) or _INFLECTED_STEM.fullmatch(word):
        return False
    return len(word) >= (2 if _DENSE_SCRIPT.search(word) else 3)
