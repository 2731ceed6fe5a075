import math
from itertools import combinations

import datasets
import pytest
import torch
from support.tiny import corpus, new_model, new_trainer
from transformers import pipeline

from modeling_topic_cfd import InputError
from modeling_topic_cfd.model.asks import ASK_COLUMNS, ASKING, END, FIRST_TAG, INSIDE, START, decode_asks
from modeling_topic_cfd.training.ask_marks import _log_total, ask_positions


def markings(size, first=0):
    """Every set of stretches that don't overlap."""
    yield []
    for start, end in combinations(range(first, size + 1), 2):
        yield from ([(start, end), *rest] for rest in markings(size, end))


def weight(scores, marking):
    return math.exp(sum(scores[a, START] + scores[b - 1, END] + scores[a:b, INSIDE].sum() for a, b in marking))


def sure_of(tokens, *stretches):
    """The text, its tokens' offsets, and scores that favour each (first token, last token, tag)."""
    scores, ends = torch.zeros(len(tokens), ASK_COLUMNS), [len("".join(tokens[: n + 1])) for n in range(len(tokens))]
    scores[:, [START, END, INSIDE]] = -6.0
    scores[0, ASKING] = 1.0
    for first, last, tag in stretches:
        scores[first, START] = scores[last, END] = scores[first : last + 1, INSIDE] = 3.0
        scores[first : last + 1, FIRST_TAG + tag] = 1.0
    return "".join(tokens), list(zip([0, *ends], ends, strict=False)), scores.tolist()


def decoded(tokens, *stretches):
    text, offsets, scores = sure_of(tokens, *stretches)
    return [(text[ask.start : ask.end], ask.kind, ask.form) for ask in decode_asks(text, offsets, scores)]


def test_training_and_decoding_sum_over_exactly_all_markings():
    scores = torch.randn(5, ASK_COLUMNS, generator=torch.Generator().manual_seed(0))
    scores[0, ASKING] = 1.0
    total = sum(weight(scores, marking) for marking in markings(5))
    padded = torch.cat([scores, torch.full((2, ASK_COLUMNS), -1e4)])
    assert _log_total(padded[None]).item() == pytest.approx(math.log(total), rel=1e-5)
    for ask in decode_asks("a b c d e", [(2 * n, 2 * n + 1) for n in range(5)], scores.tolist()):
        stretch = (ask.start // 2, ask.end // 2 + 1)
        with_it = sum(weight(scores, marking) for marking in markings(5) if stretch in marking)
        assert ask.score == pytest.approx(with_it / (total - 1), rel=1e-4)


def test_a_sentence_may_ask_for_several_things_each_with_its_kind_and_form():
    tokens = ["Add", " tags", " and", " a", " search", " bar", ";", " I", " should", " have", " waited"]
    assert decoded(tokens, (1, 1, 1), (3, 5, 2), (10, 10, 3)) == [
        ("tags", "product", "request"),
        ("a search bar", "product", "lack"),
        ("waited", "regret", "wish"),
    ]


@pytest.mark.parametrize(
    ("tokens", "stretch", "expected"),
    [
        (["Eine", " Such", "funk", "tion", " fehlt"], (1, 2, 2), "Suchfunktion"),
        (["希望", "增加", "夜间", "模式", "吧"], (2, 3, 1), "夜间模式"),
        (["ダーク", "モード", "が", "欲しい"], (0, 0, 1), "ダークモード"),
        (["다크", "모드", "도", " 주세요"], (0, 1, 1), "다크모드"),
    ],
)
def test_a_wanted_thing_is_made_of_whole_words(tokens, stretch, expected):
    assert [text for text, _, _ in decoded(tokens, stretch)] == [expected]


def test_a_sentence_that_asks_gets_its_likeliest_thing_however_unsure_and_one_without_words_gets_none():
    assert len(decoded(["so", " so"])) == 1
    assert decode_asks("", [(0, 0), (0, 0)], [[1.0] * ASK_COLUMNS] * 2) == []


@pytest.mark.parametrize("ask", [{"start": 2, "end": 9}, {"start": 0, "end": 2, "kind": "praise", "form": "lack"}])
def test_a_wrong_mark_is_named(ask):
    with pytest.raises(InputError, match="An ask has a start and an end"):
        ask_positions("a b", [(0, 1), (2, 3)], [ask])


def test_a_trained_model_marks_wanted_things_through_the_pipeline(encoder, tmp_path):
    rows = []
    for row in corpus(288):
        text, is_wish = row["text"], row["text"].startswith("i wish")
        things = [text.split()[place] for place in ((6, 9) if is_wish else (7,))] if row["label"] else []
        tag = {"kind": "product", "form": "wish"} if is_wish else {"kind": "regret", "form": "wish"}
        starts = [text.index(f" {thing}") + 1 for thing in things]
        asks = [{"start": at, "end": at + len(thing), **tag} for at, thing in zip(starts, things, strict=True)]
        # A row may lack either label.
        rows.append(row | {"asks": asks, "fault": -100} | [{}, {}, {"asks": None}, {"label": -100}][len(rows) // 3 % 4])
    model = new_model(encoder, ask_head=True, topic_model="none")
    trainer = new_trainer(encoder, tmp_path, model, datasets.Dataset.from_list(rows), num_train_epochs=10)
    trainer.train()
    trainer.save_model()
    assert trainer.evaluate(trainer.train_dataset)["eval_mcc"] == 1 and model.config.format_version == 3

    read = pipeline("counterfactual-detection", model=str(tmp_path), trust_remote_code=True)
    wish, plain = read(["i wish the oven had a whisk and a ladle", "so the harp and the tuba are with the drum"])
    assert [(ask["text"], ask["start"], ask["kind"]) for ask in wish["asks"]] == [
        ("whisk", 22, "product"),
        ("ladle", 34, "product"),
    ]
    assert (wish["label"], plain["label"], plain["asks"]) == ("counterfactual", "not-counterfactual", [])

    # Training without asks would leave a head that no longer fits its encoder.
    trainer = new_trainer(encoder, tmp_path, model, max_steps=1)
    trainer.train()
    trainer.save_model()
    assert "asks" not in pipeline("counterfactual-detection", model=str(tmp_path), trust_remote_code=True)("so")
