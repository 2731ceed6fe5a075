from dataclasses import replace
from itertools import islice

import pytest
from support.wishes import find_in

from modeling_topic_cfd.wish_ranking.names import names_for


def names(*finds):
    """Each is a little less typical than the one before."""
    return names_for(
        finds,
        {find.phrase: 0.8 - 0.01 * place for place, find in enumerate(finds)},
        lambda phrase: 2 if " " in phrase else -2,
    )


def asking(wanted, **changes):
    return replace(
        find_in(f"It would be very nice if you could give us {wanted} one of these days.", wanted), **changes
    )


@pytest.mark.parametrize(
    "worse",
    [
        asking("accounts"),
        asking("switch between my", score=0.2),
        asking("switch between the account that I use for my work and the one that I use for my friends"),
        find_in("Es wäre wirklich schön, wenn man zwischen den Konten wechseln könnte.", "Konten wechseln"),
    ],
)
def test_a_whole_phrase_in_the_main_language_beats_a_more_typical_topic_fragment_or_speech(worse):
    assert next(names(worse, asking("switch between accounts"), asking("multiple logins"))) == "Switch between accounts"


@pytest.mark.parametrize(
    ("wanted", "name"),
    [("RAISE THE\nLIMIT", "Raise the limit"), ("iPad app", "iPad app"), ("NFC対応してください", None)],
)
def test_a_name_reads_as_a_heading_and_names_never_run_out(wanted, name):
    assert list(islice(names(asking(wanted)), 2)) == [name or wanted, f"{name or wanted} (2)"]
