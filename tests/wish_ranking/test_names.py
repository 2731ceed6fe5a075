from itertools import islice

import pytest

from modeling_topic_cfd.wish_ranking.gists import gist_of
from modeling_topic_cfd.wish_ranking.names import names_for


def names(*sentences):
    return names_for(list(map(gist_of, sentences)))


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("I wish the cable were longer.", "Longer cable"),
        ("I wish the cable weren't so short.", "Longer cable"),
        ("The USB cable should have been a bit longer.", "Longer USB cable"),
        ("Spout could have been narrower.", "Narrower spout"),
        ("I wish the lid were more secure.", "More secure lid"),
        ("I wish more kettles were dishwasher safe.", "Dishwasher safe kettles"),
        ("I wish the timer were on the lid.", "Timer on the lid"),
        ("I wish the lid weren't glued.", "Lid not glued"),
        ("I wish the longer cable were braided.", "Longer cable braided"),
        ("I wish it weren't so short.", "Not so short"),
        ("I wish it had a longer cable.", "Longer cable"),
        ("Der Henkel könnte etwas breiter sein.", "Henkel breiter"),
    ],
)
def test_a_name_reads_as_a_heading_and_keeps_its_direction(sentence, name):
    assert next(names(sentence)) == name


def test_a_plain_wording_is_preferred_to_a_commoner_negation():
    assert next(names(*["I wish it weren't so pricey."] * 2, "I wish it were cheaper.")) == "Cheaper"


def test_a_long_name_ends_after_a_whole_word_and_names_never_run_out():
    name = "Detachable dishwasher-proof…"
    sentence = "I wish it had a detachable dishwasher-proof chromiumplated whistle."
    assert list(islice(names(sentence), 2)) == [name, f"{name} (2)"]
