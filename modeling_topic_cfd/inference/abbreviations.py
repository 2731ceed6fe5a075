"""Which full stops of English and German don't end a sentence.

ICU's own lists (`en@ss=standard`) are not used: the English one lacks "Dr." and holds "It." and "On.", each knows one
language only, and loading one takes far longer than splitting a review.
"""

import re
from unicodedata import normalize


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
CONSEQUENT_START = re.compile(r"I(?: (?:would|could|might)|['’]d\b)")
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?")


def starts_with_opener(text: str) -> bool:
    return _next_word(text) in _OPENERS


def is_inner_stop(before: str, after: str) -> bool:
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
    is_new_sentence = after[:1].isupper() and starts_with_opener(after) and not CONSEQUENT_START.match(after)
    return abbreviated and not is_new_sentence


def _next_word(text: str) -> str:
    word = _NEXT_WORD.match(normalize("NFC", text))
    return word[0].lower() if word else ""
