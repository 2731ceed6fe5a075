import itertools
import random
import re

import pytest

from modeling_topic_cfd.model.spans import decode_spans, is_word_boundary, span_results


def pieces(text):
    cuts = [index for index in range(len(text) + 1) if is_word_boundary(text, index)]
    return [text[start:end] for start, end in itertools.pairwise(cuts) if text[start:end].strip()]


@pytest.mark.parametrize(
    "words",
    [
        ["I", "could've", "paid", "1,000.50", "for", "a", "well-made", "one", "."],
        ["Ha\u0308tte", "Donau\u00addampfer", "!"],
        ["👨‍👩‍👧", "👍🏽", "🇯🇵", "❤️", "हिन्दी"],
    ],
)
def test_words_numbers_and_characters_stay_whole(words):
    assert pieces(" ".join(words)) == words


def test_japanese_is_cut_at_particles_and_punctuation():
    assert pieces("取り扱いが簡単であればよかった、使い方も。") == [
        "取り扱いが",
        "簡単であれば",
        "よかった",
        "、",
        "使い方も",
        "。",
    ]


def test_the_best_pair_of_spans_that_do_not_overlap_is_found():
    draw = random.Random(0)
    text = "aa bb cc dd ee"
    offsets = [(0, 0), *(found.span() for found in re.finditer(r"\w+", text)), (0, 0)]
    spans = list(itertools.combinations_with_replacement(range(1, 6), 2))
    pairs = [(a, c) for a in spans for c in [(0, 0), *spans] if c[1] < a[0] or a[1] < c[0]]
    for _ in range(200):
        scores = [[draw.gauss(0, 1) for _ in range(4)] for _ in offsets]
        totals = [sum(scores[token][column] for column, token in enumerate((*a, *c))) for a, c in pairs]
        best = [
            (offsets[first][0], offsets[last][1]) if last else None for first, last in pairs[totals.index(max(totals))]
        ]
        assert list(decode_spans(text, offsets, scores).values()) == best


def test_a_span_that_starts_or_ends_inside_a_word_takes_all_of_it():
    text = "if unbreakable, fine indeed"
    # As SentencePiece gives them, with the space; the window ends inside the last word.
    offsets = [(0, 0), (0, 2), (2, 5), (5, 10), (10, 14), (14, 15), (15, 20), (20, 23), (0, 0)]
    scores = [[0.0] * 4 for _ in offsets]
    scores[3][0] = scores[3][1] = scores[6][2] = scores[7][3] = 9
    assert span_results(text, decode_spans(text, offsets, scores), shift=100) == {
        "antecedent": {"text": "unbreakable", "start": 103, "end": 114},
        "consequent": {"text": "fine indeed", "start": 116, "end": 127},
    }


def test_a_text_without_tokens_has_no_spans():
    assert decode_spans("", [(0, 0)] * 2, [[0.0] * 4] * 2) == {"antecedent": None, "consequent": None}
