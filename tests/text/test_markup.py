import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sheets import sheets
from support.tiny import span_corpus
from support.wishes import read_lines, write_finds

from modeling_topic_cfd import Detector
from modeling_topic_cfd.text.language import identify_language
from modeling_topic_cfd.text.markup import CleanText, cleaned
from modeling_topic_cfd.text.sentences import split_sentences

WISH = "I wish it had a charger."
MARKED = [
    'I wish it had <a href="https://example.com/a?b=1. C" rel=nofollow>a charger</a>.',
    '<P class="x"><span style="color:red; font-size:1.5em">I wish</span> it <B>had</B> a&nbsp;charger.</P>',
    "I wish it had &lt;b&gt;a charger&lt;/b&gt;.",
    "I w&#105;sh it h&#x61;d a ch&amp;#97;rger.",
    '<html><head><style>p {color: red}</style></head><body><p><img src="a.png"></p>I wish it had a charger.</body>',
    "[h1]I wish it had [b][url=https://example.com/a.B]a charger[/url][/b].[/h1][img]https://example.com/a.png[/img]",
    "[list][*]I wish it had [color=#ff0000]a charger[/color].[/list]",
    "## I *wish* it __had__ [a **charger**](https://example.com/a_(b)).",
    "**I wish it _had_ a `charger`.** ![photo](https://example.com/a.png)",
]
QUOTING = [
    "{own}\n\nOn Mon, 4 Mar 2024 at 10:00, Customer wrote:\n> {other}\n>\n>> Older.",
    "{own}\r\nOn Mon, Mar 4, 2024 at 10:00 AM Ann <\r\nann@example.com> wrote:\r\n\r\n> {other}",
    "On 4 March, Ann wrote:\n> {other}\n\n{own}",
    "{own}\n\nAm 04.03.2024 um 10:00 schrieb Ann <ann@example.com>:\n{other}",
    "{own}\n\n2024年3月4日(月) 10:00 Ann <ann@example.com>:\n> {other}",
    "{own}\n\n-----Original Message-----\nFrom: Ann\n\n{other}",
    "{own}\n\nVon: Ann\nGesendet: Montag\nBetreff: Hi\n\n{other}",
    "&gt;{other}\n\n{own}",
    "{own}<br><br>&gt; {other}",
    "<div>{own}</div><div>On 4 Mar at 10:00, Ann wrote:</div><blockquote class=a>{other}</blockquote>",
    "[quote=Ann][quote]Older.[/quote]{other}[/quote]{own}",
    "(Translated by Google) {own}\n\n(Original)\n{other}",
    "{other}\n\n(Translated by Google)\n{own}",
    "(Übersetzt von Google) {own} (Original) {other}",
    "（Google による翻訳）{own}\n\n（原文）\n{other}",
]


def read(text):
    return [cleaned(text[start:end]) for start, end in split_sentences(text)]


@pytest.mark.parametrize("text", MARKED)
def test_markup_is_not_read(text):
    assert read(text) == [WISH] == [cleaned(text)]


@pytest.mark.parametrize("text", ["Ich hätte mir ein Kabel gewünscht. Größe passt.", "バッグが軽ければ", "좋았을 텐데"])
def test_accents_that_are_stored_apart_change_nothing(text):
    apart = unicodedata.normalize("NFD", text)
    assert (cleaned(apart), identify_language(apart)) == (text, identify_language(text))
    assert CleanText(apart).in_source((0, len(text))) == (0, len(apart))


def test_emphasis_may_span_sentences():
    assert read("**It broke. I wish it hadn&#39;t.** Q&amp;A helped.") == [
        "It broke.",
        "I wish it hadn't.",
        "Q&A helped.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        *("<sigh> a < b > c <3", "Write to <ann@example.com>", "<a bit small> [sic] [S] [1](2)", "R&D; AT&T &notreal;"),
        *("A 5* hotel with 4* food", "s**t and f**k, ****", "my_file_name ^_^ a ^_^", "좋아요~~감사~~", "#1 for 2*3*4"),
        *(
            "Sad\n\n>_< really",
            "Battery\n\n>5 hours",
            "On the box it wrote:\nfragile",
            "Nice (Original) parts by Google",
        ),
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert cleaned(text) == text


@pytest.mark.parametrize("form", QUOTING)
def test_only_the_authors_own_words_are_read_and_only_once(form):
    text = form.format(own=WISH, other="Ojalá la habitación tuviera un balcón con vistas al mar y a las montañas.")
    assert read(text) == [WISH] == [cleaned(text)]
    assert identify_language(text) == "en"


@pytest.mark.parametrize("form", ["Cons:\n> {}\n> Loud.", "Cons:\n\n> {}", "> {}\n> Loud.", "[quote]{}[/quote]"])
def test_bullets_and_a_text_that_is_all_quote_are_read(form):
    assert WISH in read(form.format(WISH))


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"ab *_\n>", "**", "<b>", "<br>", "&uuml;", "&#1;", "[", "](/x)", "# "])).map("".join))
def test_offsets_lead_to_the_source_and_back(source):
    clean = CleanText(source)
    for at, character in enumerate(clean.text):
        start, end = clean.in_source((at, at + 1))
        assert character == " " or source[start:end] in (character, "&uuml;")
        assert clean.from_source((start, end)) == (at, at + 1)


def test_the_detector_gives_marked_text_the_plain_ones_result_with_offsets_in_the_source(span_checkpoint):
    detector = Detector(span_checkpoint, engine="torch")
    plain = next(one for one in detector.detect(span_corpus()["text"][:20]) if one["antecedent"])
    marked = "<p>" + " ".join(f"<b>&#{ord(word[0])};{word[1:]}</b>" for word in plain["sentence"].split())
    [found] = detector.detect(marked)
    assert found["probability"] == pytest.approx(plain["probability"], abs=1e-5)
    span = found["antecedent"]
    assert (marked[found["start"] : found["end"]], marked[span["start"] : span["end"]]) == (
        found["sentence"],
        span["text"],
    )
    assert cleaned(span["text"]) == plain["antecedent"]["text"] != span["text"]


def test_names_and_quotes_are_clean_and_offsets_are_the_sources(tmp_path, command, wishes, sentence_encoder):
    found = write_finds(tmp_path / "found.jsonl", MARKED)
    [wish] = wishes(found, "--sentences", tmp_path / "asks.jsonl")
    assert (wish["name"], wish["documents"], wish["quotes"]) == ("Charger", len(MARKED), [WISH])
    for ask in read_lines(tmp_path / "asks.jsonl"):
        assert cleaned(MARKED[ask["row"]][ask["clause_start"] : ask["clause_end"]]) == "charger"
    command("wishes", found, "--encoder", sentence_encoder, "--output", tmp_path / "wishes.xlsx")
    assert {row["Sentence"] for row in sheets(tmp_path / "wishes.xlsx")["Sentences"]} == {WISH}
    command("report", found, "--encoder", sentence_encoder)
    assert "example.com" not in (tmp_path / "found.html").read_text("utf-8")
