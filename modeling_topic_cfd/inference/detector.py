"""Finding counterfactuals in many sentences."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from ..errors import InputError
from ..model.label_prior import Prior
from ..model.spans import SPAN_NAMES, decode_spans, span_results
from .checkpoint import Checkpoint
from .decision import Decision
from .engine_choice import open_engine

# Batches are formed within chunks of this many inputs. It is fixed because an int8 score depends a little on its batch.
CHUNK_SIZE = 2048


class Detector:
    """Classifies sentences with a trained model, as fast as this machine allows.

    Args:
        model: A checkpoint's folder, or its name on the Hub. Code in the checkpoint is never run. By default the ready
            detector for English, German and Japanese, whose weights are for non-commercial use.
        engine: `"torch"`, `"onnx"`, `"int8"`, or `"auto"` for the fastest that is installed and faithful to this model.
        threshold: With two classes, give label 1 from this probability on. By default the most probable label wins.
        class_prior: The class shares to predict for: one per label, `"uniform"`, or the share of class 1.
        device: For the torch engine, such as `"cpu"` or `"cuda:1"`. By default a GPU, if there is one.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        engine: str = "auto",
        threshold: float | None = None,
        class_prior: Prior | None = None,
        device: str | None = None,
    ) -> None:
        checkpoint = Checkpoint.open(model)
        self._label_names = checkpoint.label_names
        self._topic_words = checkpoint.config.get("topic_word_table") or []
        self._decision = Decision.for_model(checkpoint.config, threshold, class_prior)
        self._engine = open_engine(checkpoint, engine, device)

    @property
    def engine(self) -> str:
        """The engine in use: `"torch"`, `"onnx"` or `"int8"`."""
        return self._engine.name

    def topic_words(self, count: int = 10) -> list[list[str]]:
        """Each topic's most typical words, indexed by a result's `topic`. Empty for a model without topics."""
        return [words[:count] for words in self._topic_words]

    def detect(self, texts: str | Iterable[str]) -> list[dict[str, Any]]:
        """One result for each text that isn't blank, in input order. Each text is taken as one sentence.

        A result has `row` (the text's position), `sentence`, `start` and `end` (`text[start:end]` is the sentence),
        `label`, `probability` (of class 1 for two classes, otherwise of the label) and `topic` (the leading one).
        A model with spans adds `antecedent` and `consequent`: for a counterfactual `{"text", "start", "end"}`, with
        offsets in the text, and otherwise None.
        """
        if isinstance(texts, Mapping) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
            raise InputError(f"detect() takes a text or a list of texts, not a {type(texts).__name__}.")
        chunks = self._detect_chunks(enumerate([texts] if isinstance(texts, str) else texts))
        return [result for chunk in chunks for result in chunk]

    def _detect_chunks(self, rows: Iterable[tuple[int, str]], size: int = CHUNK_SIZE) -> Iterator[list[dict[str, Any]]]:
        located = (found for row, text in rows if (found := _locate(row, text)))
        while chunk := list(islice(located, size)):
            answers = self._classify(list(dict.fromkeys(result["sentence"] for result in chunk)))
            yield [_answered(result, answers[result["sentence"]]) for result in chunk]

    def _classify(self, sentences: list[str]) -> dict[str, dict[str, Any]]:
        # Half a surrogate pair, as in a cut-off emoji, is more than a tokenizer takes.
        texts = [text.encode(errors="replace").decode() for text in sentences]
        scores = self._engine.score(texts, self._decision)
        probabilities = self._decision.probabilities(scores["logits"]).tolist()
        labels = self._decision.labels(scores["logits"]).tolist()
        proportions = scores.get("topic_proportions")
        topics = [None] * len(sentences) if proportions is None else proportions.argmax(axis=1).tolist()
        answers = [
            {"label": self._label_names[label], "probability": shares[1 if len(shares) == 2 else label], "topic": topic}
            for label, shares, topic in zip(labels, probabilities, topics, strict=True)
        ]
        if "span_logits" in scores:
            for answer in answers:
                answer |= dict.fromkeys(SPAN_NAMES)
            found = [index for index, label in enumerate(labels) if label == 1]
            for index, offsets in zip(found, self._engine.offsets([texts[index] for index in found]), strict=True):
                answers[index] |= decode_spans(texts[index], offsets, scores["span_logits"][index].tolist())
        return dict(zip(sentences, answers, strict=True))


def _answered(located: dict[str, Any], answer: dict[str, Any]) -> dict[str, Any]:
    spans = {name: answer[name] for name in SPAN_NAMES if name in answer}
    return located | answer | span_results(located["sentence"], spans, located["start"])


def _locate(row: int, text: str) -> dict[str, Any] | None:
    if not isinstance(text, str):
        raise InputError(f"Row {row} is {text!r:.40}, not a text. Replace missing values with an empty string.")
    if not (sentence := text.strip()):
        return None
    start = len(text) - len(text.lstrip())
    return {"row": row, "sentence": sentence, "start": start, "end": start + len(sentence)}
