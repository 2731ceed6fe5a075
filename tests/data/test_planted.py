from collections import Counter

import datasets
import pytest

from modeling_topic_cfd.data.clues import Clues
from modeling_topic_cfd.data.corpus import Corpus
from modeling_topic_cfd.data.options import DataArguments
from modeling_topic_cfd.data.planted import GROUP_COLUMN, with_planted_bias
from modeling_topic_cfd.errors import InputError

ROWS = [
    {"text": f"{word} {number}", "label": label, "source": source}
    for source in ("reviews", "news")
    for label in (0, 1)
    for word in ("wish", "oven")
    for number in range(50)
]


def planted(bias, rows=ROWS, **options):
    splits = dict.fromkeys(("train", "test"), datasets.Dataset.from_list(rows))
    arguments = DataArguments(dataset_name="amcd-en", planted_bias=bias, planted_share=0.9, **options)
    return with_planted_bias(Corpus(splits, ["no", "yes"], sources=[], notes=[]), arguments, Clues(["wish"])).splits


@pytest.mark.parametrize(
    ("bias", "shortcut"),
    [("clue", lambda row: "wish" in row["text"]), ("subject", lambda row: row["source"] == "reviews")],
)
def test_the_shortcut_works_in_training_and_the_test_has_every_group(bias, shortcut):
    splits = planted(bias, planted_size=200)
    trained = Counter((row["label"], shortcut(row)) for row in splits["train"])
    assert trained == {(1, True): 90, (0, False): 90, (1, False): 10, (0, True): 10}
    assert list(Counter(splits["test"][GROUP_COLUMN]).values()) == [100] * 4
    assert splits["train"].to_list() == planted(bias, planted_size=200)["train"].to_list()


def test_the_class_share_is_planted_in_as_many_sentences_as_there_can_be():
    splits = planted("class_share")
    assert Counter(splits["train"]["label"]) == {0: 200, 1: 22}
    assert Counter(splits["test"][GROUP_COLUMN]) == {"no": 200, "yes": 200}


@pytest.mark.parametrize(
    ("bias", "options", "message"),
    [
        ("clue", {"planted_size": 300}, "enough for 222"),
        ("clue", {"rows": ROWS[:150]}, "has no 'yes, no clue'"),
        ("subject", {"rows": ROWS[:200]}, "two data sets"),
    ],
)
def test_data_that_cannot_hold_the_bias_is_refused(bias, options, message):
    with pytest.raises(InputError, match=message):
        planted(bias, **options)
