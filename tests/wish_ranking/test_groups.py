import numpy as np
import pytest

from modeling_topic_cfd.wish_ranking import groups
from modeling_topic_cfd.wish_ranking.groups import group_phrases
from modeling_topic_cfd.wish_ranking.space import _UNRELATED, PhraseSpace


def encode(texts):
    """Numbered words are alike if they share their letter, and "a1 b1" lies between both. Others are unknown."""
    vectors = np.zeros((len(texts), 26), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in text.split()[1:]:
            if word not in _UNRELATED:
                vector[ord(word[0]) - ord("a") if word[-1].isdigit() else -1] += 1
    return vectors


def grouped(phrases, known=()):
    space = PhraseSpace([*phrases, *(phrase for group in known for phrase in group)], encode)
    return sorted(sorted(group) for group in group_phrases(phrases, known, space) if group)


def test_phrases_that_point_different_ways_never_share_a_group():
    phrases = dict.fromkeys(["longer: a1", "longer: a2", "shorter: a1", "a1", "less: a1"], 1)
    assert grouped(phrases) == [["a1"], ["less: a1"], ["longer: a1", "longer: a2"], ["shorter: a1"]]
    assert grouped({"shorter: a1": 1}, [{"longer: a1": 9}]) == [["shorter: a1"]]


@pytest.mark.parametrize("batch_size", [7, 3000])
def test_batches_give_the_same_groups_as_one_linkage(batch_size, monkeypatch):
    monkeypatch.setattr(groups, "_BATCH_SIZE", batch_size)
    expected = [sorted(f"{letter}{number}" for number in range(12)) for letter in "abc"]
    assert grouped({phrase: 2 for group in expected for phrase in group}) == expected


def test_words_that_the_encoder_does_not_know_make_no_group():
    assert grouped({"grommet": 1, "tremolo": 1, "占術": 1}) == [["grommet"], ["tremolo"], ["占術"]]


def test_a_lone_phrase_joins_the_group_whose_subject_it_ends_in():
    assert grouped({"a1": 5, "b1 c1 a1": 1, "a1 d1 e1": 1}) == [["a1", "b1 c1 a1"], ["a1 d1 e1"]]
