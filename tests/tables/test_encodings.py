import uuid

import pytest
from support.bulk import detect, json_lines
from support.texts import read_texts

from modeling_topic_cfd.data.corpus import load_corpus
from modeling_topic_cfd.data.options import DataArguments
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.tables.documents import Texts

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


@pytest.mark.parametrize("symbol", ["\xa0", " 20€ ", " 90° ", " ½ ", "® ", " jalapeño ", " 3×4 "])
def test_english_with_one_kind_of_symbol_is_windows_1252(write, symbol):
    sentences = [
        "It was about{}when it came.",
        "The old one{}had a longer cord.",
        "I would have kept this{}but it broke.",
    ]
    lines = [f"{text.format(symbol)} The rest of the order arrived on time and was packed well." for text in sentences]
    assert texts(write("a.txt", "\n".join(lines), "cp1252")) == lines


def test_a_few_curly_quotes_among_many_plain_lines(write):
    lines = ["I’d have kept it — “if only”…", *["The strap is too short for the bag"] * 2000]
    assert texts(write("a.txt", "\r\n".join(lines), "cp1252")) == lines


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_control_characters_in_ascii_are_no_other_encoding(write, caplog, line_end):
    lines = ["one\x1b[2J", "two", "three"]
    assert texts(write("a.txt", line_end.join([*lines, "\x1a"]))) == lines
    assert "reading it as" not in caplog.text


def test_a_late_bad_byte_spoils_only_itself(write, caplog):
    good = (JAPANESE[0] + "\n").encode()
    found = texts(write("a.txt", good * 5000 + b"bad \xff byte\n" + good))
    assert found == [JAPANESE[0]] * 5000 + ["bad \ufffd byte", JAPANESE[0]]
    assert "line 5001: not valid utf-8" in caplog.text


@pytest.mark.parametrize("lines", [GERMAN, JAPANESE, RUSSIAN, ["Ich wünschte"], ["Nice 😀"]])
@pytest.mark.parametrize("stray", [b"\x92", b"\xff", b"\xe3"])
def test_an_early_stray_byte_spoils_only_itself(write, lines, stray):
    assert texts(write("a.txt", b"it" + stray + b"s\n" + "\n".join(lines).encode())) == ["it\ufffds", *lines]


def test_a_byte_order_mark_outweighs_stray_bytes(write):
    content = "\ufefftext\nGröße\n".encode() + b"it\x92s\n" * 9
    assert texts(write("a.csv", content)) == ["Größe", *["it\ufffds"] * 9]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("padded", ["Fine.", GERMAN[1]])
@pytest.mark.parametrize("zeros", [5, 300])
def test_padding_with_zeros_is_no_part_of_a_text(write, encoding, padded, zeros):
    content = f"text\n{padded}{chr(0) * zeros}\n{GERMAN[0]}\n{chr(0) * zeros}"
    assert texts(write("a.csv", content, encoding)) == [padded, GERMAN[0]]


def test_rows_that_are_mostly_addresses_and_ids_still_show_their_encoding(write):
    rows = (f"{uuid.UUID(int=7**44 + row)},https://shop.example/p/{row**9:x}?ref={3**row},It’s ok" for row in range(50))
    assert set(texts(write("a.csv", "\n".join(["id,url,text", *rows]), "cp1252"))) == {"It’s ok"}


@pytest.mark.parametrize("content", [RUSSIAN[0].encode("cp866"), bytes(128 + 37 * at * at % 127 for at in range(400))])
def test_a_hopeless_guess_is_not_used(write, content):
    with pytest.raises(InputError, match=r"can't tell its encoding\. Name it with --encoding"):
        texts(write("a.txt", content))


def test_a_named_encoding_is_used_for_detection_and_training(write, checkpoint, tmp_path, caplog):
    path = write("a.csv", "text,label\nÞað væri gott,1\nŠķīvis,0\n", "latin6")
    assert detect(checkpoint, f"{path} --encoding latin6 --output {tmp_path}/found.jsonl") == 0
    assert [row["sentence"] for row in json_lines(tmp_path / "found.jsonl")] == ["Það væri gott", "Šķīvis"]
    corpus = load_corpus(DataArguments(train_file=path, encoding="latin6"), ["train"])
    assert corpus.splits["train"]["text"][:] == ["Það væri gott", "Šķīvis"]
    assert "reading it as" not in caplog.text


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("klingon", "no --encoding 'klingon'"), ("zip", "no --encoding"), ("utf-32", "not utf-32")],
)
def test_a_wrong_encoding_is_refused(write, encoding, message):
    with pytest.raises(InputError, match=message):
        Texts.open(write("a.txt", GERMAN[0]), encoding=encoding)
