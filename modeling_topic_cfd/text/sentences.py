"""Splitting a document into sentences: Unicode's rules, from ICU, mended for the way people write reviews.

ICU's own lists of abbreviations (`en@ss=standard`) are not used: the English one lacks "Dr." and holds "It." and "On.",
each knows one language only, and loading one takes far longer than splitting a review.
"""

import re
from collections.abc import Iterator
from unicodedata import normalize

from icu4py.breakers import SentenceBreaker

from ..model.spans import Span, trimmed

_CONTEXT = 40  # characters on either side of a possible end that decide about it
_LONGEST_QUOTE = 200
_LONGEST_ADDRESS = 500

_TAG = r"</?(?:br|p|li|[uo]l|div)(?:\s[^<>]{0,300})?/?>"
_ONLY_TAGS = re.compile(rf"(?:\s|{_TAG})*+", re.IGNORECASE)
_LINE_END = r"(?:\r\n?+|[\n\x85\u2028])"
_PARAGRAPH_END = re.compile(rf"{_TAG}|{_LINE_END}[^\S\r\n]*+{_LINE_END}|[\f\u2029]", re.IGNORECASE)
_LIST_ITEM = re.compile(r"^[ \t]*+(?:[-+*•–] |[・•]|\d\d?[.)] )", re.MULTILINE)
_OTHER_SPACE = re.compile(r"[^\S ]")
_EMPHASIS_TAG = re.compile(r"<(/?)(?:[biu]|em|strong|span)>", re.IGNORECASE)
_NOT_ONE_UNIT = re.compile("[\ud800-\udfff\U00010000-\U0010ffff]")

_EMOJI = r"(?:[\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d]|[:;]-?[()DP](?!\w))"
_JAPANESE_ASIDE = r"[(（]苦?[笑泣汗涙][)）]|[wｗ笑]++$"
_TRAILING_EMOJI = re.compile(rf"(?:(?:{_EMOJI}|{_JAPANESE_ASIDE})\s*)*+")
# ICU sees no end before a small letter, without a space, or at an emoji.
_MISSED_END = re.compile(
    rf"\.(?<=[^\s\d.]{{2}}\.)(?: +(?=[a-zäöü])|(?=[A-ZÄÖÜ]))|{_EMOJI}(?<!\bI .)(?<!\bI ..) +(?=[A-ZÄÖÜ])"
)
_WORD_CHARACTER = re.compile(r"[^\W_]")
_OPENING_BRACKETS = "「『（【〈《(["
_CLOSERS = tuple("\"'”’“»«)]")
_QUOTING_PARTICLE = re.compile("と(?!ても|っても|にかく|ころ|りあえず|くに)|って|[をがの]")


def is_blank(text: str) -> bool:
    """Whether there is nothing but white space and the tags that end a sentence."""
    return _ONLY_TAGS.fullmatch(text) is not None


def split_sentences(text: str) -> list[Span]:
    """Slice offsets, in order. Only white space and tags such as `<br>` are left out."""
    if not text.isascii():
        # ICU counts in UTF-16, so an emoji would shift every offset after it.
        text = _NOT_ONE_UNIT.sub(lambda match: "字" if match[0].isalnum() else "☺", text)
    sentences = []
    for offset, end in _paragraphs(text):
        start = offset
        for cut in _sentence_ends(_as_one_line(text[offset:end])):
            sentences.append(trimmed(text, start, offset + cut))
            start = offset + cut
    return sentences


def _paragraphs(text: str) -> Iterator[Span]:
    gaps = [match.span() for match in _PARAGRAPH_END.finditer(text)]
    # One line that starts with a dash or a number may just be wrapped there. Two are a list.
    if "\n" in text and len(items := [match.start() for match in _LIST_ITEM.finditer(text)]) > 1:
        gaps = sorted(gaps + [(item, item) for item in items])
    start = 0
    for gap_start, gap_end in [*gaps, (len(text), len(text))]:
        if text[start:gap_start].strip():
            yield trimmed(text, start, gap_start)
        start = max(start, gap_end)


def _as_one_line(paragraph: str) -> str:
    """Of the same length. Tags such as `<b>` become brackets, which ICU knows how to pass over."""
    return _EMPHASIS_TAG.sub(lambda tag: (")" if tag[1] else "(") * len(tag[0]), _OTHER_SPACE.sub(" ", paragraph))


def _sentence_ends(paragraph: str) -> Iterator[int]:
    # With no space between them, ICU gives the next sentence's opening bracket to the one before.
    segments = SentenceBreaker(paragraph, "en").segments()
    cuts = {start + len(paragraph[start:end].rstrip(_OPENING_BRACKETS)) for start, end in segments}
    for match in _MISSED_END.finditer(paragraph):
        if _starts_with_opener(paragraph[match.end() : match.end() + _CONTEXT]):
            cuts.add(match.end())
    start = next_word = 0
    for cut in sorted(cuts):
        if cut <= next_word:
            continue
        # Punctuation and emoji alone are no sentence.
        word = _WORD_CHARACTER.search(paragraph, cut)
        if word is None:
            break
        has_words = _WORD_CHARACTER.search(paragraph, start, cut)
        next_word = word.start()
        if has_words and not _goes_on(paragraph, start, cut):
            emoji = _TRAILING_EMOJI.match(paragraph, cut)
            start = emoji.end() if emoji else cut
            yield start
    if start < len(paragraph):
        yield len(paragraph)


def _goes_on(paragraph: str, start: int, cut: int) -> bool:
    """Whether the sentence from `start` continues past a possible end at `cut`."""
    before, after = paragraph[max(start, cut - _CONTEXT) : cut].rstrip(), paragraph[cut : cut + _CONTEXT]
    if not paragraph[cut - 1].isspace() and after[0].isascii():
        token = paragraph[max(start, cut - _LONGEST_ADDRESS) : cut].split()[-1]
        if "://" in token or "www." in token or "@" in token:
            return True
    if before.endswith("...") and _CONSEQUENT_START.match(after):
        return True
    if before.endswith("."):
        return _is_inner_stop(before[:-1], after)
    if before.endswith(_CLOSERS) and after[0].islower():
        return True  # "Really?" he asked
    if before.endswith(("」", "』", "）", "！", "？", "!", "?")) and _QUOTING_PARTICLE.match(after):
        return True  # 「高い。」と思った
    near = max(start, cut - _LONGEST_QUOTE)
    in_quote = paragraph.rfind("「", near, cut) > paragraph.rfind("」", near, cut)
    return in_quote and "」" in paragraph[cut : cut + _LONGEST_QUOTE]


# Full stops of English and German that don't end a sentence


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# All in lower case, and without the last full stop.
_NEVER_LAST = _words(
    "mr mrs messrs prof vs e.g i.e eg cf viz approx appr incl excl esp "
    "z.b zb bspw bzw ca d.h u.a v.a z.t u.u i.d.r ggf ggfs evtl evt inkl exkl zzgl abzgl bzgl vgl sog frl lt "
    "wg einschl"
)
_SOMETIMES_LAST = _words(
    "dr ms st mt jr sr rev capt gen sgt col gov sen rep etc inc ltd co corp bros dept ave blvd rd est misc "
    "oz lb lbs ft sq qt pt pkg pcs tsp tbsp gal min mins max hr hrs sec yr yrs mo "
    "jan feb apr jun jul aug sep sept oct okt nov dec dez "
    "usw usf fr fa dipl ing str tel std stk mio mrd tsd mwst eigtl eig allg elektr autom orig zus insb ggü versch "
    "kompl techn dt engl franz ital bes urspr"
)
_BEFORE_NUMBERS = _words("no nos nr fig vol ch pp art abs abb kap bd gr ver ref mar mind")
_BEFORE_ORDINALS = _words(
    "am im vom zum zur beim ins ab bis seit der die das den dem des ein eine einem einen einer jede jeder jedes jeden "
    "jedem mein meine meinem meinen meiner sein seine seinem seinen ihr ihre ihrem ihren unser unsere unserem"
)
_AFTER_ORDINALS = _words(
    "januar februar märz april mai juni juli august september oktober november dezember mal tag woche monat jahr "
    "versuch klasse stock auflage generation jahrhundert platz wahl"
)
# Words that begin many sentences and are hardly ever a name or a German noun.
_OPENERS = _words(
    "i it its he she we they you my our your his her their this that these those there the a an if but and so then "
    "however also unfortunately otherwise now when what why how would wish should could had not very highly overall "
    "after maybe too do don didn does works great love "
    "ich es er sie wir ihr man der die das ein eine mein meine dies diese dieser dieses wenn aber und dann leider "
    "hätte wäre würde sonst auch alles nach nur sehr jetzt da doch schade trotzdem allerdings"
)


_LAST_WORD = re.compile(r"[^\W_][\w.]*$")
_NEXT_WORD = re.compile(r"(?!\w\.)[^\W\d_]+")  # not an initial
_INITIALS = re.compile(r"[^\W\d_]|(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
# "I" is a capital in mid-sentence too, and a cut here would part an if-clause from what follows from it.
_CONSEQUENT_START = re.compile(r"I(?: (?:would|could|might)|['’]d\b)")
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?")


def _starts_with_opener(text: str) -> bool:
    return _next_word(text) in _OPENERS


def _is_inner_stop(before: str, after: str) -> bool:
    """Whether the sentence goes on after a full stop. `before` and `after` are the few words on either side of it."""
    tokens = ["", "", *normalize("NFC", before).lower().split()]
    token = tokens[-1]
    last = _LAST_WORD.search(token)
    if last is None:
        return False
    word, previous = last[0], tokens[-2].lstrip("([\"'„“")
    if word in _NEVER_LAST or previous + word in _NEVER_LAST:
        return True
    if _ORDINAL.fullmatch(word):
        if not previous:
            return True  # the number of an item in a list
        abbreviated = previous in _BEFORE_ORDINALS or _next_word(after) in _AFTER_ORDINALS
    elif word in _BEFORE_NUMBERS:
        return after[:1].isdigit()
    else:
        # "I" is a word, and the last letter of "don't" is no initial.
        initials = _INITIALS.fullmatch(word) and word != "i" and not token.endswith(("'" + word, "’" + word))
        abbreviated = bool(initials) or word in _SOMETIMES_LAST
    is_new_sentence = after[:1].isupper() and _starts_with_opener(after) and not _CONSEQUENT_START.match(after)
    return abbreviated and not is_new_sentence


def _next_word(text: str) -> str:
    word = _NEXT_WORD.match(normalize("NFC", text))
    return word[0].lower() if word else ""
