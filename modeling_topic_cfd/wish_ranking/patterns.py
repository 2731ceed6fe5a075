"""Word lists as regular expressions."""

import regex

# Japanese has no spaces, so only Latin letters and digits continue a word.
_START, _END = r"(?<![\p{Latin}\d])", r"(?![\p{Latin}\d])"
JAPANESE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


def either(entries: str) -> str:
    """Matches any of the entries, which white space separates. In an entry, _ stands for a space."""
    japanese = [entry for entry in entries.split() if JAPANESE.search(entry)]
    latin = [entry for entry in entries.split() if entry not in japanese]
    choices = [f"{_START}(?:{'|'.join(latin)}){_END}"] * bool(latin) + japanese
    return f"(?:{'|'.join(choices)})".replace("_", " ")


def pattern(source: str) -> regex.Pattern[str]:
    return regex.compile(source, regex.IGNORECASE | regex.VERSION1)


def any_of(entries: str) -> regex.Pattern[str]:
    return pattern(either(entries))
