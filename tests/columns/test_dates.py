import re
from datetime import date

import pytest
from support.outputs import detection, write_output

from modeling_topic_cfd.columns.dates import parse_dates

SPELLINGS = """
2024-03-21 | 2024/3/21 | 2024.03.21 | 2024-03-21T23:30:00-08:00 | 2024-03-21 10:00:00.123 UTC
20240321 | 20240321103000 | 2024年3月21日 | ２０２４年３月２１日に日本でレビュー済み | 2024년 3월 21일 | 2024. 3. 21.
21.03.2024 | 21. 3. 2024 | 03.21.2024 | 21.03.24 10:00 | 3/21/2024 9:05 PM | 21/03/24 | Thu 21/03/2024
21-Mar-24 | 21-MAR-2024 10:00:00 | 21MAR2024:10:00:00 | 21/Mar/2024:10:00:00 +0000 | 2024-Mar-21
March 21, 2024 | Mar. 21st, 2024 at 9:05 am | Mar 21, '24 | 21st of March 2024
Thu Mar 21 10:00:00 +0000 2024 | Thu Mar 21 10:00:00 PDT 2024 | Thu, 21 Mar 2024 10:00:00 GMT
21. März 2024 | 21. Mrz 24 | Thu Mar 21 2024 10:00:00 GMT+0100 (CET)
Reviewed in the United States on March 21, 2024 | mar. 21 mars 2024 | 21 de marzo de 2024
21 de março de 2024 | 21 марта 2024 г. | 03 21, 2024 | 45372 | 45372.4375 | 45372,4375 | 1711015200
Posted on 21/03/2024 | Bewertet am 21.03.2024 | Date: 2024-03-21 | 投稿日：2024/03/21 | 작성일 2024. 3. 21.
20240321.0 | 1711015200.5 | 1711015200000 | 1711015200000000000 | /Date(1711015200000+0100)/
"""


@pytest.mark.parametrize("value", [value for line in SPELLINGS.strip().splitlines() for value in line.split(" | ")])
def test_a_day_in_any_spelling(value):
    assert parse_dates([value, "soon", "2024-02-31"]) == ([date(2024, 3, 21), None, None], "day", False)


@pytest.mark.parametrize(
    ("value", "first_day", "finest"),
    [
        *[(value, date(2024, 3, 1), "month") for value in ("2024-03", "202403", "3/2024", "2024年3月", "Mar-24")],
        *[(value, date(2024, 3, 1), "month") for value in ("202403.0", "2024M03", "mar/24")],
        *[(value, date(2024, 3, 1), "month") for value in ("March 2024", "Stayed in March 2024", "marzo de 2024")],
        *[(value, date(2024, 4, 1), "quarter") for value in ("2024-Q2", "Q2 2024")],
        ("2024", date(2024, 1, 1), "year"),
    ],
)
def test_a_longer_period_shows_no_day(value, first_day, finest):
    assert parse_dates([value]) == ([first_day], finest, False)


@pytest.mark.parametrize(
    "value",
    ["", "5", "0", "123456", "21032024", "2024-13-01", "0001-01-01", "Marketing 2024", "2 weeks ago", "v 1.2.10"],
)
def test_what_is_no_date(value):
    assert parse_dates([value]).days == [None]


@pytest.mark.parametrize(
    "value",
    [
        "1970-01-01",
        "1969-12-31 16:00:00",
        "01/01/1900",
        "1899-12-30",
        "1753-01-01",
        "2000-01-01",
        "9999-12-31",
        "2099-01-01",
    ],
)
def test_a_placeholder_is_no_date(value):
    assert parse_dates([value, "2024-03-21", "21/03/2024"]).days == [None, *[date(2024, 3, 21)] * 2]


def test_days_without_a_year_are_not_taken_for_years():
    assert parse_dates(["Mar-02", "Mar-21", "Mar-31"]).days == [None] * 3


@pytest.mark.parametrize(
    ("values", "first"),
    [
        (["24/03/21", "24/04/02", "23/12/30"], date(2024, 3, 21)),
        (["24.03.21.", "24.04.02.", "23.12.30."], date(2024, 3, 21)),
        (["1970-01-01", "1970-05-01"], date(1970, 1, 1)),
        (["2024-01-01", "2019-12-31"], date(2024, 1, 1)),
        (["24/03/21", "14/04/21", "30/12/20"], date(2021, 3, 24)),
        (["03/04/2024", "13/04/2024"], date(2024, 4, 3)),
        (["03/04/2024", "04/13/2024"], date(2024, 3, 4)),
        (["03.04.2024", "04.13.2024"], date(2024, 3, 4)),
        (["03.04.2024"], date(2024, 4, 3)),
        (["-864000", "953632800", "1713780000"], date(1969, 12, 22)),
        (["86400000", "953632800000", "1713780000000"], date(1970, 1, 2)),
        (["2024", "2024-03-21", "2024-03-22"], None),
    ],
)
def test_a_date_is_read_as_its_column_is(values, first):
    dates = parse_dates(values)
    assert (dates.days[0], None in dates.days[1:], dates.finest) == (first, False, "day")


@pytest.mark.parametrize(
    ("values", "refused", "message", "allowed", "group"),
    [
        (["03/04/2024", "05/06/2024"], "month", "whether day or month comes first", "year", "2024"),
        (["13/04/2024", "04/13/2024"], "month", "whether day or month comes first", "year", "2024"),
        (["March 2024", "2024-03"], "week", "shows no week", "month", "2024-03"),
    ],
)
def test_a_period_that_the_dates_leave_open_is_refused(
    tmp_path, rates, refusal, values, refused, message, allowed, group
):
    rows = [detection(row, "Fine.", row, posted=value) for row, value in enumerate(values)]
    found = write_output(tmp_path / "found.jsonl", rows)
    assert message in refusal("rates", found, "--by", f"posted:{refused}")
    assert rates(found, "--by", f"posted:{allowed}")["document", group]["total"] == 2
    assert rates(found, "--by", allowed)["document", group]["total"] == 2


@pytest.mark.parametrize(
    ("values", "group", "said"),
    [
        (["Mar-21", "Mar-30"], "2021-03", ["'Mar-21' is read as 2021-03"]),
        (["24.03.21", "14.04.21"], "2021-03", ["'24.03.21' is read as 2021-03-24"]),
        (["24/03/21", "24/04/02"], "2024-03", ["'24/03/21' is read as 2024-03-21"]),
        (["24.03.2021", "24.04.2021"], "2021-03", []),
        (["Mar-98", "Apr-99"], "1998-03", []),
    ],
)
def test_a_year_that_may_be_a_day_is_pointed_out(tmp_path, rates, caplog, values, group, said):
    rows = [detection(row, "Fine.", row, posted=value) for row, value in enumerate(values)]
    assert rates(write_output(tmp_path / "found.jsonl", rows), "--by", "posted:month")["document", group]["total"] == 1
    assert re.findall(r"may be the year or the day: (.*?)\. If", caplog.text) == said
