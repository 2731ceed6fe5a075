from types import SimpleNamespace

import numpy as np
import pytest

from modeling_topic_cfd.columns.column import Column
from modeling_topic_cfd.columns.grouping import group_by
from modeling_topic_cfd.columns.lookup import cluster_column
from modeling_topic_cfd.columns.meaning import cluster_numbers
from modeling_topic_cfd.columns.suggestions import suggested_groupings
from modeling_topic_cfd.tables.csv_cells import as_csv_cell, from_csv_cell


def table(**cells):
    columns = {}
    for name, column in cells.items():
        values, codes = np.unique(column, return_inverse=True)
        columns[name] = Column(name, codes, values.tolist())
    return SimpleNamespace(columns=columns, rows=codes)


def test_versions_are_not_dates_and_a_language_has_one_spelling():
    found = table(version=["1.2.10", "1.3.11"] * 6, language=["en", "EN", "de"] * 4)
    assert [column.name for column in suggested_groupings(found, None)] == ["version", "language"]
    assert len(group_by(found, "language").values) == 2


def test_the_author_is_neither_a_kind_of_author_nor_a_placeholder():
    found = table(reviewer=["Top", "Normal"] * 3, author_id=["a", "a", "b", "Amazon Customer", "Amazon Customer", "c"])
    assert len(set(cluster_numbers(cluster_column(found, None)))) == 5


@pytest.mark.parametrize(
    ("text", "cell"),
    [("Gut;=1+1;x", "Gut;'=1+1;x"), ("=a;'@b", "'=a;''@b"), ("fine ;-)\n- light", "fine ;-)\n- light")],
)
def test_no_formula_starts_after_a_semicolon_either(text, cell):
    assert (as_csv_cell(text), from_csv_cell(cell)) == (cell, text)
