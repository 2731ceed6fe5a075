"""Ends in alphabets: abbreviations, ordinals, addresses, asides, ellipses and emoji."""

import re

from . import word_lists as words
from .conditionals import may_go_on_imagining, starts_like_consequent
from .gap import Gap

_WORD = re.compile(r"[^\W\d_]+")
_LAST_WORD = re.compile(r"[^\W_][\w.]*$")
_INITIALS = re.compile(r"[^\W\d_]|(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?")
_SHORTENED_ADJECTIVE = re.compile(r"\w{2,}(?:[bdfgkmnpstz]|ch|[hüe]r)l")  # zusätzl., ausführl.
_DOMAIN_OR_FILE = re.compile(
    r"(?:com?|net|org|edu|gov|info|io|tv|fm|uk|fr|br|jp|cn|ch|js|exe|pdf|txt|docx?|zip|jpe?g|png|mp\d|wav|html?)\b"
    r"|(?<![a-z])(?:de|at|es|it|ca)\b(?! \w|['’])|[\w.-]*/\w",
    re.IGNORECASE,
)
_SHOP_NAMES = ("amazon", "ebay")
_NAMES_WITH_EXCLAMATION = ("yahoo", "jeopardy", "wham")
_QUOTE_CLOSED = re.compile(r"[.!?…](?:[\"'”’“«`]| ?»)")
_BARE_ASIDE = re.compile(r'"? ?[(\[][!?…]+[)\]] *"?')  # (!), […]
_ASIDE_CLOSED = re.compile(r"[.!?…] ?[)\]]")


def is_end(gap: Gap) -> bool:
    if len(gap.marks) > 1 and _reports_or_resumes(gap):
        return False
    if not gap.has_stop:
        return _is_end_at_pause(gap)
    if gap.marks[0] == "!" and gap.last_word in _NAMES_WITH_EXCLAMATION:
        return _starts_anew(gap)
    if gap.marks[0] != "." or "!" in gap.marks or "?" in gap.marks:
        return not (gap.marks.endswith(" .") and gap.after[0].isdigit())  # a .45 calibre
    if gap.marks in (".", ".-") and _is_one_word(gap):
        return False
    return not _is_inner_stop(gap)


def _reports_or_resumes(gap: Gap) -> bool:
    """Whether the mark belongs to a quotation or an aside inside a longer sentence."""
    if _ASIDE_CLOSED.search(gap.marks):
        if _BARE_ASIDE.fullmatch(gap.marks):
            return not _starts_anew(gap)
        if gap.before.rfind("(") > 0 and gap.marks.rstrip(' "').endswith((")", "]")):
            return not gap.after[0].isupper() or (_is_german(gap) and not _starts_anew(gap))
    return gap.after[0].islower() and bool(_QUOTE_CLOSED.search(gap.marks)) and gap.next_word != "i"


def _is_end_at_pause(gap: Gap) -> bool:
    is_ellipsis = "…" in gap.marks
    if not (is_ellipsis or "☺" in gap.marks) or gap.last_word in words.UNFINISHED:
        return False
    if is_ellipsis and starts_like_consequent(gap.after):
        return False
    if gap.after[0].isupper():
        return not gap.before[-1].isdigit() or is_ellipsis or _starts_anew(gap)  # a 5⭐ Hotel
    if gap.next_word in words.SUBJECTS and " " in gap.before and not may_go_on_imagining(gap.before):
        return True
    if not is_ellipsis or gap.next_word in words.CONTINUING or may_go_on_imagining(gap.before):
        return False
    return " " in gap.before and " " in gap.next_piece.strip()


def _is_one_word(gap: Gap) -> bool:
    """Whether a full stop with no space after it is inside a number, a name or an address."""
    if gap.after[0].isdigit():
        return not gap.before[-3:].isalpha() or not gap.before[-3:].islower()
    if _DOMAIN_OR_FILE.match(gap.after) or (gap.last_word in _SHOP_NAMES and gap.after[0].islower()):
        return True
    if len(gap.next_word) == 1 and gap.after[1:2] == ".":
        return True  # will.i.am
    return gap.after[0].islower() and len(gap.last_word.rpartition(".")[2]) < 2


def _is_inner_stop(gap: Gap) -> bool:
    token = gap.last_word
    last = _LAST_WORD.search(token)
    if last is None or token.endswith(("'" + last[0], "’" + last[0])):
        return False  # the last letter of "don't" is no initial
    word = last[0]
    if word in words.NEVER_LAST or (len(word) <= 2 and _previous_word(gap) + word in words.NEVER_LAST):
        return True  # also with a space: z. B.
    if _ORDINAL.fullmatch(word):
        return _is_ordinal(gap)
    if _INITIALS.fullmatch(word):
        return _is_initial(gap, word)
    if word in words.BEFORE_NUMBERS and gap.after[0].isdigit():
        return True
    if word in words.AFTER_LISTS or word in words.AFTER_NUMBERS_OR_NAMES:
        may_be_noun = word not in words.AFTER_LISTS and _is_german(gap)
        is_going_on = may_be_noun or not gap.after[0].isupper() or starts_like_consequent(gap.after)
        return is_going_on and not _starts_anew(gap)
    is_german_form = word in words.GERMAN_ONLY or (word[-1] == "l" and _SHORTENED_ADJECTIVE.fullmatch(word))
    return (word in words.BEFORE_NAMES or bool(is_german_form and _is_german(gap))) and not _starts_anew(gap)


def _is_ordinal(gap: Gap) -> bool:
    previous = _previous_word(gap)
    if not any(map(str.isalpha, gap.before)) or previous.endswith(":"):
        return True  # the number of an item in a list
    is_likely = previous in words.BEFORE_ORDINALS or gap.next_word in words.AFTER_ORDINALS
    return is_likely and not _starts_anew(gap)


def _is_initial(gap: Gap, word: str) -> bool:
    previous = _previous_word(gap)
    if f"{word}.{gap.next_word}" in words.NEVER_LAST:
        return True
    if word == "i" and gap.after[1:2] != ".":
        return False
    is_name = previous.rstrip(".") in words.BEFORE_LETTERS or previous[:1].isdigit()
    is_size = word in words.SIZES and (previous in words.BEFORE_SIZES or "/" in gap.last_word)
    if len(word) == 1 and (is_name or is_size) and gap.after[1:2] != ".":
        return gap.after[0].islower() and gap.next_word in words.CONTINUING - words.OPENERS
    return not _starts_anew(gap)


def _previous_word(gap: Gap) -> str:
    return gap._replace(before=gap.before.rpartition(" ")[0].rstrip()).last_word


def _starts_anew(gap: Gap) -> bool:
    """Whether the next word is strong evidence for a new sentence."""
    if gap.after[1:2] == "." or starts_like_consequent(gap.after):
        return False
    return gap.next_word in (words.OPENERS if gap.after[0].isupper() else words.SUBJECTS)


def _is_german(gap: Gap) -> bool:
    return not words.GERMAN.isdisjoint(_WORD.findall(f"{gap.before} {gap.after}".lower()))
