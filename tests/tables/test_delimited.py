import csv
import io
import random

import pytest
from support.texts import read_texts

from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.tables.reader import open_table

ROWS = [["If it had fitted, I would have kept it.", "1"], ['The "large" one; fine.', "0"], ["NA", "0"], ["007", "1"]]


def saved(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


def cells(path):
    return [row.cells for row in open_table(path) if not row.is_blank]


def texts(path, column=None):
    return [text for _, text in read_texts(path, column)]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", ["", "Reviews\n\n", "Export of March{0}\n", "Made on{0}2024-03-01\n", "sep={0}\n"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_separators_titles_and_line_ends(write, delimiter, above, line_end):
    body = saved([[" Text ", "LABEL"], *ROWS], delimiter=delimiter, lineterminator=line_end)
    path = write("a.csv", above.format(delimiter) + body)
    assert open_table(path).columns == ["Text", "LABEL"]
    assert cells(path) == ROWS


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_any_valid_csv_reads_as_it_was_written(write, delimiter, quoting):
    generator = random.Random(0)
    rows = [["".join(generator.choices('ab ,;"\n\t\\', k=6)) + "x" for _ in range(2)] for _ in range(600)]
    assert cells(write("a.csv", saved([["text", "note"], *rows], delimiter=delimiter, quoting=quoting))) == rows


@pytest.mark.parametrize("header", ["text\n", ""])
def test_one_column_keeps_its_unquoted_commas(write, header):
    path = write("a.csv", header + 'If only, I said.\nGood, cheap.\n"Quoted, this one."\n')
    assert texts(path) == ["If only, I said.", "Good, cheap.", "Quoted, this one."]


def test_a_single_line_is_not_split_at_a_smiley(write):
    assert texts(write("a.csv", "That would have been nice ;-)\n")) == ["That would have been nice ;-)"]


def test_an_unclosed_quote_swallows_nothing(write, caplog):
    path = write("a.csv", 'text,label\n"Best ever,1\nplain,0\n"a, b",1\n')
    assert cells(path) == [['"Best ever', "1"], ["plain", "0"], ["a, b", "1"]]
    assert "1 row opened a quote that never closes" in caplog.text
    assert "(line 2)" in caplog.text


def test_a_quoted_text_that_looks_like_rows_is_reported(write, caplog):
    assert len(cells(write("a.csv", 'text,label\n"Best,1\nplain,0\nsize 5",1\n'))) == 1
    assert "check for a stray quote (line 2)" in caplog.text


def test_literal_quotes_in_tsv(write):
    literal = ['"Best ever', "plain", 'it is 5"', '"Good," she said.', '"All of it"']
    assert texts(write("a.tsv", "text\tlabel\n" + "".join(f"{text}\t1\n" for text in literal))) == literal


def test_quoted_line_breaks_in_tsv(write):
    rows = [["two\nlines", "1"], ['say "hi"', "0"]]
    assert cells(write("a.tsv", saved([["text", "label"], *rows], delimiter="\t"))) == rows


def test_backslash_escapes_and_spaces_after_separators(write):
    assert cells(write("a.csv", 'id, text\n1, "say \\"hi\\", then"\n2, plain\n')) == [
        ["1", 'say "hi", then'],
        ["2", "plain"],
    ]


def test_a_headerless_file_keeps_its_first_row(write, caplog):
    table = open_table(write("a.csv", saved(ROWS)))
    assert (table.columns, [row.cells for row in table]) == (["1", "2"], ROWS)
    assert "first row is read as data" in caplog.text


def test_a_value_that_is_also_a_column_name_is_not_a_header(write):
    path = write("a.csv", "kind,wording\nreview,It broke after a week.\ncomment,I wish it were red.\n")
    assert texts(path) == ["It broke after a week.", "I wish it were red."]


def test_a_title_that_is_also_a_column_name_is_not_a_header(write):
    path = write("a.csv", "Reviews\nSterne,Meinung\n5,Es ist sehr gut.\n1,Es ist zu laut.\n")
    assert texts(path) == ["Es ist sehr gut.", "Es ist zu laut."]


def test_a_given_column_name_marks_the_header(write):
    assert texts(write("a.csv", "Meinung\nGut\nSchlecht\n"), "meinung") == ["Gut", "Schlecht"]


def test_too_many_cells_is_an_error_with_the_line(write):
    with pytest.raises(InputError, match=r"a\.csv, line 4: 3 cells.*double quotes"):
        cells(write("a.csv", 'id,text\n1,"two\nlines"\n2,one, two\n3,fine\n'))


def test_short_rows_and_repeated_headers_are_reported(write, caplog):
    assert cells(write("a.csv", "text,label\na,1\nb\ntext,label\nc,0,,\n")) == [["a", "1"], ["b", ""], ["c", "0"]]
    assert "too few cells" in caplog.text
    assert "repeated the header" in caplog.text


def test_txt_is_plain_unless_it_is_clearly_a_table(write):
    assert texts(write("a.txt", '"One", two\nthree,4\n')) == ['"One", two', "three,4"]
    assert cells(write("b.txt", "text\tlabel\r\nGut\t1\r\n", "utf-16")) == [["Gut", "1"]]


def test_a_long_text_is_read_and_an_overlong_one_refused(write):
    assert texts(write("a.csv", f'id,text\n1,"{"x" * 200_000}"\n')) == ["x" * 200_000]
    with pytest.raises(InputError, match=r"line 2: the text has 1,000,001 characters"):
        texts(write("b.csv", "text\n" + "x" * 1_000_001))
    with pytest.raises(InputError, match=r"line 1: longer than the limit"):
        texts(write("c.txt", "x" * 10_000_001))
