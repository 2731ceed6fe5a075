import numpy as np
import pytest

from modeling_topic_cfd.wish_ranking import groups
from modeling_topic_cfd.wish_ranking.groups import PhraseSpace, group_phrases


def encode(texts):
    """Subjects are alike if they share their first letter. "x y" lies between x and y."""
    vectors = np.zeros((len(texts), 26), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in text.split()[1:]:
            vector[ord(word[0]) - ord("a")] += word[-1].isdigit()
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


def test_a_lone_phrase_joins_the_group_whose_subject_it_ends_in():
    assert grouped({"a1": 5, "b1 c1 a1": 1, "a1 d1 e1": 1}) == [["a1", "b1 c1 a1"], ["a1 d1 e1"]]
