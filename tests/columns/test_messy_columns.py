import unicodedata

import pytest
from support.columns import table

from modeling_topic_cfd.columns.grouping import group_by
from modeling_topic_cfd.columns.suggestions import suggested_groupings
from modeling_topic_cfd.estimation.rates import group_number
from modeling_topic_cfd.tables.csv_cells import as_csv_cell, from_csv_cell


def suggested(cells):
    return [column.name for column in suggested_groupings(table(cells), None, None)]


@pytest.mark.parametrize(
    ("usual", "others"),
    [
        ("Kettle", ["KETTLE", "kettle.", "Ｋｅｔｔｌｅ", "Kettle\u200b"]),
        ("Café Crème", [unicodedata.normalize("NFD", "Café Crème"), "Café\xa0 crème", "Caf&eacute; Cr&egrave;me"]),
        ("Straße", ["STRASSE"]),
        ("ケトル", ["ｹﾄﾙ"]),
        ("Levi's", ["Levi’s"]),
    ],
)
def test_the_spellings_of_a_name_are_one_group_under_the_commonest(usual, others):
    by = group_by(table({"product": [*others, usual, usual, "Cafe Creme"]}), "product")
    assert sorted(by.values) == sorted([usual, "Cafe Creme"])
    assert (by.codes == group_number(by, others[0])).sum() == len(others) + 2


def test_versions_are_groups_in_their_own_order():
    found = {"version": ["1.10", "1.9", "1.1"] * 4, "language": ["en", "EN", "de"] * 4}
    assert suggested(found) == ["version", "language"]
    assert group_by(table(found), "version").values == ["1.1", "1.9", "1.10"]


@pytest.mark.parametrize("name", ["Class Name", "product_id", "appVersion", "Produktkategorie", "Country", "商品名"])
def test_a_harmless_column_is_grouped_by_unasked(name):
    assert suggested({name: ["one", "two"] * 6}) == [name]


@pytest.mark.parametrize(
    "name",
    [
        *("Full Name", "Nachname", "Agent", "emailaddress", "sexual_orientation", "Diagnosis", "name", "title"),
        *("Product Owner", "Store Manager", "blood type", "social_class", "Country of birth", "担当者"),
    ],
)
def test_any_other_column_is_only_named_as_a_hint(name, caplog):
    caplog.set_level("INFO")
    assert suggested({name: ["one", "two"] * 6}) == []
    assert f"Not grouping by {name!r}. Name one with --by" in caplog.text


@pytest.mark.parametrize("value", ["erika@example.com", "+1 202 555 0143"])
def test_a_harmless_name_does_not_excuse_addresses(value):
    assert suggested({"source": [value, "web"] * 6}) == []


@pytest.mark.parametrize(
    ("text", "cell"),
    [("Gut;=1+1;x", "Gut;'=1+1;x"), ("=a;'@b", "'=a;''@b"), ("fine ;-)\n- light", "fine ;-)\n- light")],
)
def test_no_formula_starts_after_a_semicolon_either(text, cell):
    assert (as_csv_cell(text), from_csv_cell(cell)) == (cell, text)
