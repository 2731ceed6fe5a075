"""Files that are easy to misread in silence: the wrong column, the wrong rows, or markup as prose."""

import csv
import io
import json
import zipfile
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.texts import read_texts
from support.workbooks import workbook

from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.tables.documents import Texts
from modeling_topic_cfd.tables.reader import open_table

BODIES = [
    "I wish the kettle had a longer cord, because my socket is far away.",
    "The lid fits well, and it pours cleanly even when it is quite full.",
    "Hätte ich doch das größere Modell gewählt, denn dieses reicht nicht.",
]
HEADLINES = ["Could be much better", "Does what it should", "Zu klein für uns"]
REPLIES = [f"Thank you for your kind words, dear {name}. " * 6 for name in ("Ann", "Bo", "Cy")]
PRODUCTS = ["Steel kettle with a glass lid", "Small travel kettle in blue", "Large kettle with a whistle"]
SHORT, NUMBERS = ["ok", "Too loud", "Fine"], [5, 3, 4]
REVIEWS = [{"id": index, "text": text} for index, text in enumerate(BODIES)]


def texts(path, column=None):
    return [text for _, text in read_texts(path, column)]


def saved(rows, **options):
    csv.writer(out := io.StringIO(), **options).writerows(rows)
    return out.getvalue()


def table(columns):
    return saved([columns, *zip(*columns.values(), strict=True)])


@pytest.mark.parametrize(
    ("columns", "taken"),
    [
        ({"review": BODIES, "reply.text": REPLIES}, "review"),
        ({"content": SHORT, "replyContent": REPLIES}, "content"),
        ({"review": SHORT, "response": REPLIES}, "review"),
        ({"Q3": BODIES, "owner_comment": REPLIES, "Review Title": HEADLINES}, "Q3"),
        ({"comment.text": BODIES, "response.text": REPLIES[:1] * 3}, "comment.text"),
        ({"Product": PRODUCTS, "Kundenkommentar": SHORT}, "Kundenkommentar"),
        ({"Model": PRODUCTS[:1] * 3, "Your feedback": SHORT}, "Your feedback"),
        ({"feedback": NUMBERS, "variation": ["Dark Fabric"] * 3, "verified_reviews": BODIES}, "verified_reviews"),
        ({"review": NUMBERS, "comment": SHORT}, "comment"),
        ({"Q1": ["Neither agree nor disagree"] * 3, "Q2": BODIES}, "Q2"),
        ({"sentence": HEADLINES, "context": REPLIES}, "sentence"),
        ({"title": HEADLINES, "stars": NUMBERS, "lang": ["en"] * 3}, "title"),
        ({"Description": BODIES, "Agent comment": REPLIES, "Internal comments": REPLIES}, "Description"),
        ({"Bewertung": BODIES, "Händlerkommentar": REPLIES}, "Bewertung"),
        ({"Producto": PRODUCTS, "Opinión": SHORT}, "Opinión"),
        ({"review": [f"https://shop.example/reviews/{name}" for name in "abc"], "details": BODIES}, "details"),
        ({"Document": [f"annual_report_of_the_year_{n}.pdf" for n in NUMBERS], "Passage": BODIES}, "Passage"),
        ({"Why that score?": SHORT, "Email": [f"{name}@shop.example" for name in "abc"]}, "Why that score?"),
        ({"Your name?": ["Ann Lee", "Bo Ek", "Cy Tan"], "What would you change?": BODIES}, "What would you change?"),
    ],
)
def test_the_text_column_is_judged_by_name_and_content_and_is_named(write, caplog, columns, taken):
    caplog.set_level("INFO")
    assert texts(write("a.csv", table(columns))) == columns[taken]
    assert f"taking the text from column {taken!r}" in caplog.text


@pytest.mark.parametrize(
    "columns",
    [
        {"Review": HEADLINES, "Details": BODIES},
        {"Product": PRODUCTS, "Q1": SHORT},
        {"Listing": PRODUCTS, "Q1": SHORT},
        {"Course": PRODUCTS, "Answer": SHORT},
        {"Summary": HEADLINES, "Description": BODIES, "Comment": REPLIES},
        {"pros": BODIES, "cons": HEADLINES},
        {"Q1": BODIES, "response.text": REPLIES},
    ],
)
def test_two_plausible_columns_are_asked_about(write, columns):
    with pytest.raises(InputError, match=r"could each hold the text\. Set --text-column"):
        texts(write("a.csv", table(columns | {"stars": NUMBERS})))


def test_a_choice_with_a_texts_name_is_asked_about(write):
    columns = {"Feedback": ["Positive", "Negative"] * 3, "Reason": SHORT + HEADLINES}
    with pytest.raises(InputError, match="'Feedback', 'Reason' could each hold the text"):
        texts(write("a.csv", table(columns)))


@pytest.mark.parametrize("header", [["Row Labels", "Count of id"], ["Feedback", "COUNTA of id"]])
def test_a_pivot_of_long_names_does_not_beat_short_answers(write, header):
    pivot, data = [header, *zip(PRODUCTS, NUMBERS, strict=True)], [["id", "Your feedback"], *enumerate(SHORT)]
    assert texts(write("a.xlsx", workbook(Pivot=pivot, Data=data))) == SHORT


@pytest.mark.parametrize("as_workbook", [False, True])
@pytest.mark.parametrize(
    "header",
    [
        [["StartDate", "Progress", "Q2"], ["Start Date", "Progress", "Comments"]],
        [["StartDate", "ResponseId", "Q2"], ["Startdatum", "Antwort-ID", "Was würden Sie ändern?"]],
        [["My survey"], ["A", "B", "Q2"], ["Day", "Stars", "Why?"], ['{"ImportId":"a"}'] * 3],
        [["Respondent ID", "Stars?", "What would you change?"], ["", "Response", "Open-Ended Response"]],
        [["V1", "V2", "Q1"], ["Day", "Stars", "What would you change?"]],
        [["Day", "2024", "Remarks"]],
        [["Timestamp", "How many stars do you give?", "Tell us what you would change."]],
        [["Comments", " second quarter", " all shops"], ["Tag", "Sterne", "Meinung"]],
        [["Details", "", "Answers"], ["Day", "Stars", "What would you change?"]],
        [["Comments", "Q2", "Berlin"], ["day", "stars", "comment"]],
        [["Export", "Reviews", "Shop"], [], ["day", "stars", "comment"]],
    ],
)
def test_no_header_row_is_an_answer(write, header, as_workbook):
    rows = header + [[f"2024/03/2{index} 9:00:00 AM GMT+1", index, text] for index, text in enumerate(BODIES)]
    path = write("a.xlsx", workbook(Data=rows)) if as_workbook else write("a.csv", saved(rows))
    assert list(read_texts(path)) == list(enumerate(BODIES))


def test_a_title_with_a_comma_above_one_column(write):
    assert texts(write("a.csv", "Comments, second quarter\n\ncomment\n" + "\n".join(SHORT))) == SHORT


@pytest.mark.parametrize("header", ["\ncomment", "\nWhat would you change?", "What would you change?", "Answer"])
def test_a_title_with_a_comma_does_not_cut_answers_at_theirs(write, header):
    answers = BODIES + SHORT[:1]
    assert texts(write("a.csv", "\n".join(["Comments, second quarter", header, *answers]))) == answers


def test_a_title_with_a_comma_does_not_choose_the_separator(write):
    rows = [["Comments, second quarter"], ["Nr", "Meinung"], *enumerate(BODIES)]
    assert texts(write("a.csv", saved(rows, delimiter=";"))) == BODIES


@pytest.mark.parametrize(
    "first", ["Why, do you think?", "Please tell us more.", "ご意見をお聞かせください", "Customer comment"]
)
def test_a_single_question_is_a_header(write, first):
    assert texts(write("a.csv", saved([text] for text in [first, *BODIES]))) == BODIES


@pytest.mark.parametrize("as_workbook", [False, True])
@pytest.mark.parametrize(
    "header",
    [
        ["Suggestions"],
        ["Meinung"],
        ["Q5 - Reason for the score"],
        ["Anything else you would like to share"],
        ["Kettles in spring", "", "What would you change?"],
        ["Customer survey, 2024", "What would you change?"],
        ["Results", "March", "", "Answer"],
    ],
)
def test_a_form_of_one_column_starts_at_its_first_answer(write, header, as_workbook):
    rows = [[text] if text else [] for text in header + BODIES]
    path = write("a.xlsx", workbook(Data=rows)) if as_workbook else write("a.csv", saved(rows))
    assert list(read_texts(path)) == list(enumerate(BODIES))


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.csv"])
@pytest.mark.parametrize("title", ["", "# Kettles, in spring\n\n"])
@pytest.mark.parametrize(
    ("rule", "line"), [("|---|---|", "| {} | {} |"), ("| :-- | --: |", "|{}|{}|"), ("--- | ---", "{} | {}")]
)
def test_a_markdown_table(write, name, title, rule, line):
    rows = [line.format("Ann", text.replace("|", "\\|")) for text in [*BODIES, "Red | blue"]]
    found = open_table(write(name, title + "\n".join([line.format("Who", "Said"), rule, *rows])))
    assert found.columns == ["Who", "Said"]
    assert [(row.number, row.cells[1]) for row in found] == list(enumerate([*BODIES, "Red | blue"]))


def test_a_note_may_follow_a_markdown_table(write):
    assert texts(write("a.md", "| id | text |\n|---|---|\n| 1 | Fine |\n\nFrom our shop\n")) == ["Fine"]


@pytest.mark.parametrize("others", [BODIES, []])
def test_a_text_may_quote_a_markdown_table(write, others):
    quoting = ["a | b\n--- | ---\n1 | 2", *others]
    assert texts(write("a.csv", table({"id": range(len(quoting)), "text": quoting}))) == quoting


def test_a_header_that_may_be_data_is_pointed_out(write, caplog):
    assert open_table(write("a.csv", "Ann,Too loud\nBo,Fine\nCy,Leaks\n")).columns == ["Ann", "Too loud"]
    assert "line 1 ('Ann', 'Too loud') is taken as the header. If it is data" in caplog.text


def test_feedback_set_apart_is_a_title(write):
    assert texts(write("a.csv", "\n".join(["Feedback", "", "What would you change?", *BODIES]))) == BODIES


@pytest.mark.parametrize(
    "rows",
    [
        [["Feedback"], ["What would you change?"], *zip(BODIES)],
        [["stars", "comment"], ["Your rating", "What you told us"], *zip(NUMBERS, BODIES, strict=True)],
        [["stars", "comment"], ["(1 to 5)", ""], *zip(NUMBERS, BODIES, strict=True)],
        [["product", "comment"], ["Produkt", "Kommentar"], *zip(PRODUCTS, BODIES, strict=True)],
        [["product_name", "body"], ["Product name", "What they wrote"], *zip(PRODUCTS, BODIES, strict=True)],
    ],
)
def test_a_row_that_may_belong_to_the_header_is_kept_and_pointed_out(write, caplog, rows):
    assert open_table(write("a.csv", saved(rows))).head[0].cells == rows[1]
    assert f"line 2 ({rows[1][0]!r}" in caplog.text
    assert "a form's question or a second row of the header" in caplog.text


@pytest.mark.parametrize(
    "columns",
    [
        {"text": ["Why so loud?", *BODIES]},
        {"Feedback": BODIES},
        {"Who": SHORT, "Answer": BODIES},
        {"Stars": NUMBERS, "Said": SHORT},
    ],
)
def test_a_clear_header_gets_no_warning(write, caplog, columns):
    assert open_table(write("a.csv", table(columns))).columns == list(columns)
    assert not caplog.text


def test_a_table_named_txt_needs_no_known_name(write):
    assert texts(write("a.txt", table({"Ticket": NUMBERS, "Description": BODIES}))) == BODIES


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("a.csv", ["Why so loud?", "Where is the lid?", "Is it steel?"]),
        ("a.csv", ["No comment", *SHORT]),
        ("a.csv", ["Why did I buy this?", *SHORT]),
        ("a.csv", ["Great", "Why so loud?", *SHORT]),
        ("a.csv", ["Anything else would have been better", *SHORT]),
        ("a.txt", ["Why so loud?", *BODIES]),
        ("a.txt", ["<p>Good.</p>", "<p>Bad.</p>"]),
        ("a.txt", ["('tis fine, I think)", "(Really.)"]),
        ("a.txt", ["<sigh> It broke.", "<3"]),
    ],
)
def test_a_first_text_is_not_lost(write, name, rows):
    assert texts(write(name, "\n".join(rows))) == rows


@pytest.mark.parametrize(
    "content",
    [
        "text,stars\n\nGood,n/a\n\nBad,1\n\nFine,3\n",
        ",text,stars\na,Good,n/a\nb,Bad,1\nc,Fine,3\n",
        "kind,text\n,Good\nreview,Bad\nother,Fine\n",
    ],
)
def test_a_row_of_words_does_not_make_the_header_a_title(write, content):
    assert texts(write("a.csv", content)) == ["Good", "Bad", "Fine"]


def test_a_first_row_with_gaps_is_no_header(write):
    rows = [["start_date", "end_date", "text"], ["", "", BODIES[0]], ["2024-03-01", "2024-03-02", BODIES[1]]]
    assert texts(write("a.csv", saved(rows))) == BODIES[:2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        '<?xml version="1.0"?>\n<a/>',
        "<reviews>\n <review>Good</review>\n</reviews>",
        "<text>Good</text>",
        "\n<TABLE border=1><TR><TD>Good",
        "<h2>Reviews</h2>\n<div><table>\n<tr><td>Good",
        "<!DOCTYPE html>\n<p>Good",
    ],
)
def test_markup_is_refused_whatever_its_name(write, content, encoding):
    with pytest.raises(InputError, match="is HTML or XML"):
        texts(write("a.xls", content, encoding))


@pytest.mark.parametrize(
    "document",
    [
        {"links": [{"rel": "next", "href": "/2"}], "data": REVIEWS},
        {"message": "The request was successful.", "errors": [], "data": {"product": {"reviews": REVIEWS}}},
        {"hits": {"total": 3, "hits": [{"_id": 1, "_source": review} for review in REVIEWS]}},
        {"data": {"reviews": {"edges": [{"node": review} for review in REVIEWS]}}},
        [{"id": 7, "description": REPLIES[0], "reviews": REVIEWS[:2]}, {"reviews": []}, {"reviews": REVIEWS[2:]}],
        [{"name": PRODUCTS[0], "reviews": BODIES}],
        {"shops": [{"products": [{"name": PRODUCTS[0], "reviews": REVIEWS}]}]},
        {"a": {"name": "A", "reviews": REVIEWS[:1]}, "b": {"name": "B", "reviews": REVIEWS[1:]}},
        [REVIEWS[:2], REVIEWS[2:]],
        [review | {"comments": [{"text": REPLIES[0]}]} for review in REVIEWS],
        [{"subject": "Help", "description": text, "comments": [{"body": REPLIES[0]}]} for text in BODIES],
        [{"description": {"text": REPLIES[0]}, "reviews": REVIEWS}],
        [{"Q1": text, "replies": [{"text": REPLIES[0]}]} for text in BODIES],
    ],
)
@pytest.mark.parametrize("dump", [json.dumps, repr])
def test_nested_records(write, document, dump):
    assert texts(write("a.json", dump(document))) == BODIES


def test_a_review_carries_the_fields_of_its_product(write, tmp_path):
    products = [{"id": "k", "name": "Kettle", "reviews": REVIEWS}]
    pq.write_table(pa.Table.from_pylist(products), tmp_path / "a.parquet")
    for path in (write("a.jsonl", json.dumps(products[0]) + "\n{}"), tmp_path / "a.parquet"):
        found = open_table(path)
        assert (found.columns, found.head[1].cells) == (
            ["id", "name", "reviews.id", "text"],
            ["k", "Kettle", 1, BODIES[1]],
        )
        assert texts(path, "reviews.text") == texts(path, "text") == BODIES


@pytest.mark.parametrize("kind", [tuple, list])
def test_printed_rows(write, kind):
    assert texts(write("a.txt", "\n".join(repr(kind(row)) for row in enumerate(BODIES)))) == BODIES


def test_printed_python_is_never_run(write):
    with pytest.raises(InputError, match="line 2: printed Python values that are too long or not plain data"):
        texts(write("a.txt", "{'text': 'a'}\n{'text': str(1)}\n"))


@pytest.mark.parametrize(
    "rows",
    [[["text", "stars"], ["a\tb\nc", "1"]], [["id", "text"], ["1", "a\nb\tc"]], [["text", "lang"], ["a\tb\nc", "en"]]],
)
def test_a_tsv_cell_with_a_tab_and_a_line_break(write, rows):
    assert [row.cells for row in open_table(write("a.tsv", saved(rows, delimiter="\t")))] == rows[1:]


def test_a_strict_workbook_with_escapes_and_errors(write):
    usual = zipfile.ZipFile(
        io.BytesIO(workbook(Data=[["text", "ratio"], ["ok _xD83D__xDE00_", "#DIV/0!"], ["#NAME?", 1]]))
    )
    with zipfile.ZipFile(strict := io.BytesIO(), "w") as file:
        for name in usual.namelist():
            content = usual.read(name).replace(
                b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
            )
            file.writestr(
                name,
                content.replace(
                    b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
                ),
            )
    assert [row.cells for row in open_table(write("a.xlsx", strict.getvalue()))] == [
        ["ok 😀", "#DIV/0!"],
        ["#NAME?", 1],
    ]


def test_an_opendocument_sheet(write):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ["text", *BODIES])
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>'
        )
    assert texts(write("a.ods", packed.getvalue())) == BODIES


@pytest.mark.parametrize(("int96", "zone"), [(True, None), (False, "Asia/Tokyo")])
def test_parquet_times_far_from_today(tmp_path, int96, zone):
    moments = [
        datetime(*fields, tzinfo=UTC if zone else None) for fields in [(2024, 3, 21), (1500, 1, 1), (9999, 12, 31, 23)]
    ]
    columns = {"text": SHORT, "until": pa.array(moments, pa.timestamp("us", zone))}
    pq.write_table(
        pa.table(columns), tmp_path / "a.parquet", use_deprecated_int96_timestamps=int96, store_schema=not int96
    )
    assert [row.cells[1] for row in open_table(tmp_path / "a.parquet")] == moments


def test_a_struct_is_a_column_and_so_are_its_members(tmp_path):
    pq.write_table(pa.Table.from_pylist([{"review": {"text": BODIES[0], "by": {"id": 1}}}]), tmp_path / "a.parquet")
    found = Texts.open(tmp_path / "a.parquet")
    assert (found.table.columns, found.columns) == (["review", "review.text", "review.by", "review.by.id"], (1,))
