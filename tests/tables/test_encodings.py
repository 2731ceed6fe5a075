import pytest

from modeling_topic_cfd.tables.documents import read_texts

GERMAN = ["Wäre es größer, hätte ich es behalten.", "Schöne Tür."]
JAPANESE = ["もう少し軽ければよかったのに。", "一番使いやすいです。"]
RUSSIAN = ["Если бы он был немного легче, я бы оставил его себе.", "Очень хороший товар, всем советую купить его."]


def texts(path):
    return [text for _, text in read_texts(path)]


@pytest.mark.parametrize(
    ("lines", "encoding"),
    [
        *[(GERMAN, name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac_roman", "cp850")],
        *[(JAPANESE, name) for name in ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc_jp")],
        *[([text], "cp1252") for text in ("Größe", "café", "“I’d say so”", "5 € – OK…", "ÄRGER")],
        *[([text], "cp932") for text in ("最高", "いい", "USBケーブル")],
        (RUSSIAN, "cp1251"),
    ],
)
def test_short_files(write, lines, encoding):
    assert texts(write("a.csv", "text\n" + "\n".join(lines) + "\n", encoding)) == lines


def test_the_encoding_may_show_only_late(write, caplog):
    assert texts(write("a.txt", "plain words here\n" * 20_000 + GERMAN[0], "cp1252"))[-1] == GERMAN[0]
    assert "reading it as cp1252" in caplog.text


def test_a_late_bad_byte_spoils_only_itself(write, caplog):
    good = (JAPANESE[0] + "\n").encode()
    found = texts(write("a.txt", good * 5000 + b"bad \xff byte\n" + good))
    assert found == [JAPANESE[0]] * 5000 + ["bad \ufffd byte", JAPANESE[0]]
    assert "line 5001: not valid utf-8" in caplog.text
