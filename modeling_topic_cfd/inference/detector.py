"""Finding counterfactuals in many documents."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..data.texts import Document
from ..errors import InputError
from ..model.label_prior import Prior
from ..model.spans import SPAN_NAMES, decode_spans, span_results, trimmed
from .checkpoint import Checkpoint
from .chunks import chunked
from .decision import Decision
from .engine_choice import open_engine
from .sentences import is_blank, split_sentences
from .windows import reading_windows

Result = dict[str, Any]


class Detector:
    """Splits texts into sentences and classifies them with a trained model, as fast as this machine allows.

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
        self._checkpoint = checkpoint = Checkpoint.open(model)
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

    def detect(self, texts: str | Iterable[str], split: bool = True) -> list[Result]:
        """One result for each sentence, in input order. With `split=False` each text is taken as one sentence.

        A result has `row` (the text's position), `sentence`, `start` and `end` (`text[start:end]` is the sentence),
        `label`, `probability` (of class 1 for two classes, otherwise of the label) and `topic` (the leading one).
        A model with spans adds `antecedent` and `consequent`: for a counterfactual `{"text", "start", "end"}`, with
        offsets in the text, and otherwise None. A blank text has no result. A sentence longer than the model's window
        is read in overlapping windows, and gets the result of the one with the highest `probability`.
        """
        if isinstance(texts, Mapping) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
            raise InputError(f"detect() takes a text or a list of texts, not a {type(texts).__name__}.")
        chunks = chunked(_documents([texts] if isinstance(texts, str) else texts))
        return [result for chunk in chunks for result in self._detect_chunk(chunk, split)]

    def _detect_chunk(self, documents: Iterable[Document], split: bool) -> list[Result]:
        located: list[Result] = [
            {"row": row, "sentence": text[start:end], "start": start, "end": end}
            for row, text, _ in documents
            for start, end in (split_sentences(text) if split else [trimmed(text, 0, len(text))])
        ]
        answers = self._classify_sentences(list(dict.fromkeys(result["sentence"] for result in located)))
        return [_answered(result, answers[result["sentence"]]) for result in located]

    def _classify_sentences(self, sentences: list[str]) -> dict[str, Result]:
        # Half a surrogate pair, as in a cut-off emoji, is more than a tokenizer takes.
        texts = [text.encode(errors="replace").decode() for text in sentences]
        windows = reading_windows(texts, self._engine, self._checkpoint.config["max_input_length"])
        pieces = (text[start:end] for text, spans in zip(texts, windows, strict=True) for start, end in spans)
        answers = self._classify(list(dict.fromkeys(pieces)))
        best = {}
        for sentence, text, spans in zip(sentences, texts, windows, strict=True):
            start, end = max(spans, key=lambda span: answers[text[slice(*span)]]["probability"])
            best[sentence] = _shifted(answers[text[start:end]], start)
        return best

    def _classify(self, texts: list[str]) -> dict[str, Result]:
        scores = self._engine.score(texts, self._decision)
        probabilities = self._decision.probabilities(scores["logits"]).tolist()
        labels = self._decision.labels(scores["logits"]).tolist()
        proportions = scores.get("topic_proportions")
        topics = [None] * len(texts) if proportions is None else proportions.argmax(axis=1).tolist()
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
        return dict(zip(texts, answers, strict=True))


def _documents(texts: Iterable[str]) -> Iterator[Document]:
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"Row {row} is {text!r:.40}, not a text. Replace missing values with an empty string.")
        if not is_blank(text):
            yield Document(row, text)


def _shifted(answer: Result, shift: int) -> Result:
    """With spans counted from the start of the sentence, not of the window."""
    if not shift:
        return answer
    return answer | {name: (span[0] + shift, span[1] + shift) for name in SPAN_NAMES if (span := answer.get(name))}


def _answered(located: Result, answer: Result) -> Result:
    spans = {name: answer[name] for name in SPAN_NAMES if name in answer}
    return located | answer | span_results(located["sentence"], spans, located["start"])
