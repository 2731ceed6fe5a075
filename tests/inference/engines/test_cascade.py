import numpy as np
import pytest

from modeling_topic_cfd.inference.decision import Decision
from modeling_topic_cfd.inference.engines.base import Engine
from modeling_topic_cfd.inference.engines.cascade import Cascade
from modeling_topic_cfd.model.asks import ASK_COLUMNS


class Echo(Engine):
    """A text is its two log-odds, of label 1 and of asking. Each score is the log-odds plus `offset`."""

    name, pad_id = "echo", 0

    def __init__(self, offset):
        self.offset, self.sentences = offset, 0

    def tokenize(self, texts):
        return [list(map(int, text.split())) for text in texts]

    def offsets(self, texts):
        raise NotImplementedError

    def run(self, inputs):
        label, asking = inputs["input_ids"].T + self.offset
        self.sentences += len(label)
        spans, asks = (np.tile(one[:, None, None], (2, width)) for one, width in ((label, 4), (asking, ASK_COLUMNS)))
        return {"logits": np.stack([0 * label, label], 1), "span_logits": spans, "ask_logits": asks}


@pytest.mark.parametrize(
    ("for_labels", "for_asks", "labels", "asks", "sent"),
    [
        (True, False, [9, 0.5, -9, 0.5], [9, -9, 0, 0], 2),
        (False, True, [9, 0, -9, 0], [9.5, -9, 0.5, 0.5], 3),
        (True, True, [9, 0.5, -9, 0.5], [9.5, -9, 0.5, 0.5], 4),
    ],
)
def test_the_encoder_gives_only_the_answers_that_the_student_leaves_open(for_labels, for_asks, labels, asks, sent):
    cascade = Cascade(Echo(0.0), Echo(0.5), for_labels=for_labels, for_asks=for_asks)
    scores = cascade.score(["9 9", "0 -9", "-9 0", "0 0"], Decision())
    assert scores["logits"][:, 1].tolist() == [tokens[0, 0] for tokens in scores["span_logits"]] == labels
    assert ([tokens[0, 0] for tokens in scores["ask_logits"]], cascade.encoder.sentences) == (asks, sent)


def test_the_doubt_follows_the_threshold():
    cascade = Cascade(Echo(0.0), Echo(0.5), for_labels=True, for_asks=False)
    assert cascade.score(["0 0", "-7 0"], Decision(threshold=0.001))["logits"][:, 1].tolist() == [0, -6.5]
