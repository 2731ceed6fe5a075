"""Tell which encoding a file without a byte-order mark is in.

Statistical detectors are unreliable on a few short lines, so the likely encodings are tried first, by whether
their reading looks like writing. charset-normalizer decides the rest, given enough text.
"""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
WESTERN = ("cp1252", "mac_roman", "cp850")  # what Excel's three kinds of CSV use
_MIN_BYTES_FOR_STATISTICS = 60

_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_KANA = re.compile("[ぁ-ヿ]")
_JAPANESE_RUN = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e]{2,}")
# Not seen in Western writing: long runs without ASCII, and a symbol or capital inside a lower-case word.
_NOT_WESTERN = re.compile(
    r"[^\x00-\x7f\xa0…–—“”„‘’«»•]{4,}|(?<=[a-z])[À-ÖØ-ÞŠŽŸŒ]|[ƒ†‡ˆ‰˜¤¦¨¬¯¸\u2500-\u25ff]"
    r"|(?<=[A-Za-z])[^\x00-\x7f\xa0\xadÀ-ÿœ’‘´–—…®™°·](?=[a-z])"
)


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if the file's first bytes are in one of them."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    first, second = head[0::2], head[1::2]
    for encoding, low, high in (("utf-16-le", first, second), ("utf-16-be", second, first)):
        # Japanese has few zero bytes, but its line ends still have one each.
        line_ends = list(zip(low, high, strict=False)).count((ord("\n"), 0))
        if high.count(0) > max(len(high) / 2, 2 * low.count(0)) or 0 < line_ends >= head.count(b"\n") / 2:
            return encoding
    return None


def legacy_encoding(sample: bytes, utf8_seen: bool) -> str | None:
    """The encoding of lines that aren't valid UTF-8: "utf-8" if they are only damaged, None if it can't be told."""
    as_utf8 = sample.decode("utf-8", "surrogateescape")
    bad = len(_UNDECODED.findall(as_utf8))
    good = len(_NON_ASCII.findall(as_utf8)) - bad
    if good > 3 * bad:
        return "utf-8"
    japanese = _japanese_runs(sample, "cp932")
    if _KANA.search(japanese):
        return "cp932"
    if good >= bad or utf8_seen:
        return "utf-8"
    if len(_KANA.findall(_japanese_runs(sample, "euc_jp"))) > bad / 10:
        return "euc_jp"
    # Kanji alone rank below Windows-1252, because “I’d is also two kanji.
    if _looks_western(sample, "cp1252"):
        return "cp1252"
    if japanese and bad < _MIN_BYTES_FOR_STATISTICS:
        return "cp932"
    for encoding in WESTERN[1:]:
        if _looks_western(sample, encoding):
            return encoding
    if bad < _MIN_BYTES_FOR_STATISTICS:
        return "utf-8" if bad <= 3 else None  # a stray byte or two is damage, not an encoding

    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    return best.encoding if best and not best.encoding.startswith("utf") else None


def _japanese_runs(sample: bytes, encoding: str) -> str:
    """The Japanese words that this encoding finds, if they account for most of what isn't ASCII."""
    text = sample.decode(encoding, "replace")
    runs = "".join(_JAPANESE_RUN.findall(text))
    fits = len(runs) >= 0.6 * len(_NON_ASCII.findall(text)) and text.count("\ufffd") <= len(runs) / 50
    return runs if fits else ""


def _looks_western(sample: bytes, encoding: str) -> bool:
    text = sample.decode(encoding, "replace")
    odd = sum(map(len, _NOT_WESTERN.findall(text))) + text.count("\ufffd")
    special = len(_NON_ASCII.findall(text))
    return odd <= 0.15 * special and special <= max(10, len(text) / 3)
