import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score
from support.wishes import find_in

from modeling_topic_cfd.wish_ranking.grouping import extended, group_finds, space_of
from modeling_topic_cfd.wish_ranking.groups import linked
from modeling_topic_cfd.wish_ranking.linkage import average_linkage
from modeling_topic_cfd.wish_ranking.quotes import quotes_for
from modeling_topic_cfd.wish_ranking.saved_groups import SavedGroups


def unit_vectors(count, size):
    vectors = np.random.default_rng(0).normal(size=(count, size))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_the_linkage_is_scipys_with_each_vector_repeated_by_its_weight():
    vectors, weights = unit_vectors(400, 8), np.arange(400) % 3 + 1
    expected = fcluster(linkage(np.repeat(vectors, weights, axis=0), "average", "cosine"), 0.5, "distance")
    assert adjusted_rand_score(np.repeat(average_linkage(vectors, weights, 0.5), weights), expected) == 1


@pytest.mark.parametrize("count", [0, 1, 90])
def test_equal_vectors_end_in_one_cluster(count):
    labels = average_linkage(np.repeat(np.eye(3), count, axis=0), np.ones(3 * count), 0.5)
    assert len(set(labels)) == (3 if count else 0)


def test_two_wordings_of_a_common_wish_meet_though_two_single_phrases_as_far_apart_do_not():
    def around(axis):
        """Four vectors at a cosine of 0.8 with one another, and of 0.48 with those of another axis."""
        return 0.48**0.5 * np.eye(16)[0] + 0.32**0.5 * np.eye(16)[axis] + 0.2**0.5 * np.eye(16)[4 * axis : 4 * axis + 4]

    vectors = np.concatenate([around(1), around(2), np.eye(16)[[15]]])
    assert linked(vectors, np.ones(9, int)).tolist() == [0] * 8 + [8]
    assert len(set(linked(vectors[[0, 4]], np.ones(2, int)))) == 2


VECTORS = np.pad(unit_vectors(900, 14), ((0, 0), (0, 1)))
# Two finds in each review, with phrases that crowd one another.
FINDS = [find_in(str(n), str(n), row=n // 2) for n in range(900)]


def places(finds, saved):
    grouped = group_finds(finds, saved, space_of(finds, saved, lambda phrases: VECTORS[list(map(int, phrases))]))
    return {find: each.group.key for each in grouped for find in each.finds}, extended(saved, grouped, finds, "any")


def test_saved_groups_move_nothing_in_the_same_reviews_and_no_earlier_find_with_more(tmp_path):
    first, saved = places(FINDS[:150], SavedGroups("any", []))
    saved.write(tmp_path / "groups.yaml")
    saved = SavedGroups.read(tmp_path / "groups.yaml")
    assert 10 < len(saved.ungrouped) < 140
    assert places(FINDS[:150], saved)[0] == first

    later, larger = places(FINDS[:400], saved)
    keys = {group.key for group in saved.groups}
    assert {find: key for find, key in later.items() if find.row < 75 and key in keys} == first
    assert any(key in keys for find, key in later.items() if find.row >= 75)
    assert later.items() <= places(FINDS, larger)[0].items()


def test_quotes_are_in_the_language_of_the_name():
    texts = ["コードが長ければよかった。", "Ich wünschte, das Kabel wäre länger.", "I wish the cord were longer."]
    finds = [
        find_in(text, text, row) for row, text in enumerate([*texts, texts[-1].upper(), "If only it were longer!"])
    ]
    assert [quote.sentence for quote in quotes_for("Longer cord", finds)] == [
        texts[2],
        "If only it were longer!",
        texts[0],
    ]
