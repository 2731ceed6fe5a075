"""All that a model says about a sentence, which is what a student and a screen learn."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm.auto import tqdm

from modeling_topic_cfd.answers import remembered
from modeling_topic_cfd.inference.checkpoint import Checkpoint
from modeling_topic_cfd.inference.decision import Decision
from modeling_topic_cfd.inference.engines.base import Engine
from modeling_topic_cfd.inference.engines.choice import open_engine
from modeling_topic_cfd.model.asks import ASKING, decode_asks, is_asking
from modeling_topic_cfd.model.spans import decode_spans
from modeling_topic_cfd.screen.teacher import Teacher

from .review_labels import Sentence

# A student may call a near miss a find, and then needs its spans too.
_NEAR_MISS = -1.0


class Tutor(Teacher):
    """Its answers are cached, so an interrupted build carries on, and the screen gets those that the student got."""

    engine: Engine

    @classmethod
    def open(cls, model: str | Path, engine: str = "auto") -> "Tutor":
        checkpoint = Checkpoint.open(model)
        return cls(checkpoint, open_engine(checkpoint, engine, None))

    def answers(self, texts: Sequence[str]) -> list[Sentence]:
        """`log_odds` has those of being counterfactual, and of asking if the model has an ask head."""
        saved = remembered(f"tutor-{self.checkpoint.fingerprint}", texts, self._answer)
        return [
            {"text": text} | json.loads(one)
            for text, one in zip(texts, tqdm(saved, "Scoring", len(texts)), strict=True)
        ]

    def log_odds(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([answer["log_odds"][0] for answer in self.answers(texts)])

    def _answer(self, texts: list[str]) -> list[bytes]:
        scores, answers = Engine.score(self.engine, texts, Decision()), []  # int8 need not score any twice
        for index, (text, offsets) in enumerate(zip(texts, self.engine.offsets(texts), strict=True)):
            answer: Sentence = {"log_odds": [float(np.diff(scores["logits"][index])[0])]}
            if answer["log_odds"][0] > _NEAR_MISS:
                answer |= decode_spans(text, offsets, scores["span_logits"][index].tolist())
            if "ask_logits" in scores:
                tokens = scores["ask_logits"][index]
                answer["log_odds"].append(float(tokens[0, ASKING]))
                asks = decode_asks(text, offsets, tokens.tolist()) if is_asking(tokens) else []
                answer["asks"] = [ask._asdict() for ask in asks]
            answers.append(json.dumps(answer).encode())
        return answers
