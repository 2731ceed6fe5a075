"""Hiding what identifies a customer in text that is passed on: addresses, and numbers of phones, accounts and orders.

A number is judged by its shape and not by a country's numbering plan, since order numbers follow none.
"""

import unicodedata

import regex

MASK = "•"
_FEWEST_DIGITS = 6

# Where a script has no spaces, the words around an address would count as part of it.
_LETTER = r"[[\p{L}\p{M}\d]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー]]"
_AT = r"(?:[@＠]|%40|\ ?[(\[]at[)\]]\ ?)"
_DOT = r"(?:[.．]|\ ?[(\[]dot[)\]]\ ?)"
_HOST = rf"[{_LETTER}\-]{{1,63}}(?:{_DOT}[{_LETTER}\-]{{1,63}}){{0,5}}{_DOT}[{_LETTER}--\d]{{2,24}}"
_CODE = r"[A-ZＡ-Ｚa-z\d]"
_DASH = r"[\p{Pd}−ー]"
_CUE = r"""
    \b(?:order|account|acct|card|invoice|ticket|booking|reservation|confirmation|reference|ref|tracking|serial|pin|id
        |(?:customer|member|membership|case|policy)(?=\ n[ou]|\ ?\#)|phone|tel|ending|ends
        |\w{0,20}nummer|\w{0,20}nr|bestellung|auftrag|konto|rechnung|commande|compte|pedido|cuenta|conta|ordine|protocolo)
    (?:[\ .:\#]{1,3}(?:number|no|nr|n[°º]|id|code|is|was|in|with|ist|lautet)){0,3}[\ .:\#]{0,3}
    |(?:番号|号码|单号|账号|卡号|尾号|번호)[はが是为는은:：\ ]{0,3}
"""
_IDENTIFIERS = regex.compile(
    rf"""
    (?P<always>(?<![{_LETTER}._%+\-])[{_LETTER}._%+'\-]{{1,64}}{_AT}{_HOST})
    |(?:https?://|www\.){_HOST}(?P<always>[/?][!-~]++)                    # a link to an order or a profile
    |\b(?P<always>(?-i:[A-Z]{{2}}\d\d(?:\ [A-Z\d]{{4}}){{3,7}}(?:\ [A-Z\d]{{1,3}})?))\b      # an IBAN, in fours
    |(?<=(?:{_CUE})|[*x]{{4}}[\ \-]?|\#(?=\d{{5}}))(?P<announced>)(?&run)
    |(?P<run>(?<!{_CODE})(?:{_CODE}++{_DASH}){{0,4}}[A-ZＡ-Ｚa-z]*+\d{_CODE}*+
        (?:{_DASH}{_CODE}*?\d{_CODE}*+|(?<=\d)(?:[.,/]|[)）]?\p{{Zs}}?(?:[/(（]|{_DASH})?\p{{Zs}}?)\d++)*+)
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.V1,
)
_YEAR, _DAY, _TIME = r"(?:19|20)\d\d", r"[0-3]?\d", r"[0-2]?\d[.h]?[03]0"
_DATE = rf"(?:{_YEAR}[-./][01]?\d(?:[-./]{_DAY})?|(?:{_DAY}[-./])?{_DAY}[-./]{_YEAR}|{_DAY}[-./]{_DAY}[-./]\d\d)"
_AMOUNT = r"(?:[1-9]\d{0,2}(?:(?:,\d{3})+|[. ]\d{3}|(?:[., ]\d{3}){0,2}[.,]\d\d?)|[1-9]\d{2,4}[.,]\d\d)"
_ROUND = r"(?:[1-9]\d{0,2}(?:[., ]?000)+|[1-9]\d?[05]0|[1-9]\d00)"
_MEASURE = rf"(?:{_DATE}(?: [0-2]?\d)?|{_YEAR}|{_AMOUNT}|{_ROUND}|{_TIME})"
_HARMLESS = regex.compile(
    rf"(?:[a-z]+-)*{_MEASURE}(?: ?[-/,] ?{_MEASURE})?[a-z]{{0,4}}|24/7[/ ]365"
    r"|v?[1-9]\d?\.\d{1,3}\.\d{1,4}"  # a version
    r"|\d{2,4}(?:x\d{2,4}){1,2}[a-z]{0,2}|0x[\da-f]{8}"  # a size, and an error code
    rf"|[a-z]*[1-9]\d{{0,2}} {_YEAR}",  # a model and its year
    regex.IGNORECASE,
)
_DIGIT, _HIDDEN = regex.compile(r"\d"), regex.compile(r"[\p{L}\p{M}\p{N}]")


def masked(text: str) -> str:
    """A mark stands for each hidden letter and digit, so every offset into `text` holds for the result.

    Mask a whole sentence before cutting it, because a part of a number no longer looks like one.
    """
    return _IDENTIFIERS.sub(_mask, text) if regex.search(r"[\d@＠/]|at[)\]]", text) else text


def _mask(match: regex.Match[str]) -> str:
    if match["always"]:
        return match.string[match.start() : match.start("always")] + _HIDDEN.sub(MASK, match["always"])
    found = unicodedata.normalize("NFKC", regex.sub(_DASH, "-", match[0]))
    digits = len(_DIGIT.findall(found))
    if match["announced"] is None:
        identifies = digits >= _FEWEST_DIGITS
    else:  # "order 4711" and "booking X7K2PQ", but not "order 2" or "card 128GB"
        identifies = digits >= 4 or bool(regex.fullmatch(r"(?!\d+[A-Z]+$)[A-Z\d-]{6,}", found))
    return _HIDDEN.sub(MASK, match[0]) if identifies and not _HARMLESS.fullmatch(found) else match[0]
