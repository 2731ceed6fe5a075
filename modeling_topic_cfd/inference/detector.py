"""Finding counterfactuals in many documents."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import __version__
from ..errors import InputError, called_from
from ..model.asks import Ask
from ..model.label_prior import Prior, prior_distribution
from ..model.spans import SPAN_NAMES, decode_spans, span_results, trimmed
from ..screen.audit import AUDIT, ENCODER, SCORED_BY, SCREEN
from ..screen.network import Packed
from ..screen.screen import Screen, Sentence, document_seed, is_audited
from ..tables.documents import Document, chunked
from ..text.language import identify_language, language_code
from ..text.markup import CleanText
from ..text.sentences import is_blank, split_sentences
from .checkpoint import Checkpoint
from .decision import Decision
from .engines.base import TopicCheck, tokenizable
from .engines.cascade import Cascade
from .engines.choice import behind_student, open_engine
from .origin import Origin
from .reading import Reading, reader_fingerprint

Result = dict[str, Any]  # one sentence, as `Detector.detect` gives it
OnAsks = Callable[[list[str], list[list[Ask]]], None]  # is given sentences, and what each asks for


class Passage(NamedTuple):
    row: int
    text: str  # not blank
    language: str | None = None  # where it is known already


class Detector:
    """Splits texts into sentences and classifies them with a trained model, as fast as this machine allows.

    It can be pickled, for `Dataset.map(num_proc=...)` or Spark. The pickle holds the arguments and not the weights, so
    the process that loads it opens the same model again.

    Args:
        model: A ready detector, a checkpoint's folder, or its name on the Hub. Code in the checkpoint is never run.
            The default is `"ready:open"`, which anyone may use. `"ready:large"` is for non-commercial use only.
        engine: `"torch"`, `"onnx"`, `"int8"`, or `"auto"` for the fastest that is installed and faithful to this model.
            That is found by a short timing, once for each model and machine.
        threshold: With two classes, give label 1 from this probability on. By default the most probable label wins.
        class_prior: The class shares to predict for: one per label, `"uniform"`, or the share of class 1.
        device: For the torch engine, such as `"cpu"` or `"cuda:1"`. By default a GPU, if there is one.
        screen: Whether a tiny network first rules out the sentences that are plainly not counterfactual, and a ready
            detector's student then answers where it is sure. That is many times faster, and loses a few finds. By
            default it is done if the model has a screen and `engine` is `"auto"`.

    Raises:
        InputError: If the model cannot be found or loaded, or an argument does not fit it.

    Examples:
        >>> results = Detector().detect("It arrived on Tuesday. I wish it had come with a charger.")
        >>> [result["label"] for result in results]
        ['not-counterfactual', 'counterfactual']
    """

    @called_from("Python")
    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        engine: str = "auto",
        threshold: float | None = None,
        class_prior: Prior | None = None,
        device: str | None = None,
        screen: bool | None = None,
    ) -> None:
        self._checkpoint = checkpoint = Checkpoint.open(model)
        self._label_names = checkpoint.label_names
        self._class_prior = checkpoint.config.get("class_prior") if class_prior is None else class_prior
        self._topic_words = checkpoint.config.get("topic_word_table") or []
        self._decision = Decision.for_model(checkpoint.config, threshold, class_prior)
        is_wanted = engine == "auto" if screen is None else screen
        self._screen = Screen.open(checkpoint, self._decision, required=bool(screen)) if is_wanted else None
        self._engine = open_engine(checkpoint, engine, device)
        self._topic_check = TopicCheck(self._engine)
        has_student = self._screen is not None and checkpoint.has_student
        self._reading = behind_student(self._engine, checkpoint, for_labels=True) if has_student else self._engine
        self._on_asks: OnAsks | None = None
        self.arguments: dict[str, Any] = {
            "model": model,
            "engine": self.engine,
            "threshold": threshold,
            "class_prior": class_prior,
            "device": device,
            "screen": self.screen,
        }
        # A process that loads a pickle may work in another folder.
        self._location = checkpoint.folder if model is not None and Path(model).is_dir() else model

    def __getstate__(self) -> tuple[dict[str, Any], str]:
        """With the fingerprint, `Dataset.map` doesn't reuse what it cached from an earlier model in the same folder."""
        return self.arguments | {"model": self._location}, self._fingerprint()

    def __setstate__(self, state: tuple[dict[str, Any], str]) -> None:
        arguments, fingerprint = state
        Detector.__init__(self, **arguments)
        if self._fingerprint() != fingerprint:
            raise InputError(f"{self._checkpoint.folder} is not the model that was pickled. Make a new Detector.")

    def _fingerprint(self) -> str:
        return self._checkpoint.fingerprint + (self._screen.fingerprint if self._screen else "")

    @property
    def screen(self) -> bool:
        """Whether the screen is in use."""
        return self._screen is not None

    @property
    def engine(self) -> str:
        """The engine in use: `"torch"`, `"onnx"` or `"int8"`."""
        return self._engine.name

    @property
    def origin(self) -> Origin | None:
        """The name, version and terms of the ready detector that this model is, or was fine-tuned from."""
        return self._checkpoint.origin

    @property
    def label_names(self) -> list[str]:
        """The names of the classes, from class 0."""
        return list(self._label_names)

    @property
    def has_spans(self) -> bool:
        """Whether results have an `antecedent` and a `consequent`."""
        return bool(self._checkpoint.config.get("span_head"))

    @property
    def class_prior(self) -> list[float] | None:
        """The class shares that the probabilities assume. None for a model that was never trained."""
        if self._class_prior is None:
            return self._checkpoint.config.get("train_prior")
        return prior_distribution(self._class_prior, len(self._label_names))

    def identity(self) -> dict[str, Any]:
        """What two detectors must share to give the same numbers: the model's files, the engine and so on."""
        device = getattr(self._engine, "device", None)
        return {
            "model": self._checkpoint.fingerprint,
            "engine": self.engine,
            "screen": self._screen.fingerprint if self._screen else None,
            "kind of device": "cpu" if device is None else device.type,
            "version of topic-cfd": __version__,
        }

    @contextmanager
    def sharing_asks(self, reader: str, on_asks: OnAsks) -> Iterator[None]:
        """If the wish reader with this fingerprint is the same model, what is read here need not be read again."""
        cascade = self._reading if isinstance(self._reading, Cascade) else None

        def share(receiver: OnAsks | None) -> None:
            self._on_asks = receiver
            if cascade:
                cascade.for_asks = receiver is not None

        share(on_asks if reader == reader_fingerprint(self._checkpoint, cascade is not None) else None)
        try:
            yield
        finally:
            share(None)

    def topic_words(self, count: int = 10) -> list[list[str]]:
        """Each topic's most typical words, indexed by a result's `topic`. Empty for a model without topics."""
        return [words[:count] for words in self._topic_words]

    @called_from("Python")
    def detect(self, texts: str | Iterable[str], split: bool = True, language: str | None = None) -> list[Result]:
        """Split texts into sentences, and classify each.

        The model reads a sentence without its HTML, BBCode and Markdown. Quoted messages, and the original beside a
        translation by Google, are passed over.

        A sentence longer than the model's window is read in overlapping windows, and gets the result of the one with
        the highest `probability`.

        Args:
            texts: One text, or any iterable of texts. A blank text has no result.
            split: Whether to split the texts. If false, each is taken as one sentence.
            language: Of all the texts, such as `"de"`. Only the screen needs it. By default it is identified for each.

        Returns:
            A dictionary for each sentence, in input order. It has `row` (the text's position), `sentence`, `start`
                and `end` (`text[start:end]` is the sentence), `label`, `probability` (of class 1 for two classes,
                otherwise of the label) and `topic` (the leading one, or None if the model knows none of the words).
                A model with spans adds `antecedent` and `consequent`: for a counterfactual `{"text", "start", "end"}`,
                with offsets in the text, else None. With the screen on, `scored_by` is `"screen"`, `"encoder"` or
                `"audit"`.

        Raises:
            InputError: If one of the texts is not a string.
        """
        if isinstance(texts, Mapping) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
            raise InputError(f"detect() takes a text or a list of texts, not a {type(texts).__name__}.")
        code, results = language and language_code(language), []
        for chunk in chunked(_documents([texts] if isinstance(texts, str) else texts)):
            for of_text in self.detect_documents([Passage(row, text, code) for row, text, _ in chunk], split):
                results += of_text
        return results

    def detect_documents(self, passages: Sequence[Passage], split: bool) -> list[list[Result]]:
        """Like `detect`, for one chunk. It gives a list of results for each passage."""
        by_passage: list[list[Result]] = [
            [
                {"row": row, "sentence": text[start:end], "start": start, "end": end}
                for start, end in (split_sentences(text) if split else [trimmed(text, 0, len(text))])
            ]
            for row, text, _ in passages
        ]
        results = [result for of_passage in by_passage for result in of_passage]
        clean = {result["sentence"]: CleanText(result["sentence"]) for result in results}
        screened = self._screened(self._screen, passages, by_passage, clean) if self._screen else [{}] * len(results)
        texts = [clean[result["sentence"]] for result in results]
        unread = (text.text for text, answer in zip(texts, screened, strict=True) if "label" not in answer)
        answers = self._classify_sentences(list(dict.fromkeys(unread)))
        for result, text, answer in zip(results, texts, screened, strict=True):
            result |= answer if "label" in answer else answers[text.text] | answer
            spans = {name: result[name] and text.in_source(result[name]) for name in SPAN_NAMES if name in result}
            result |= span_results(result["sentence"], spans, result["start"])
        return by_passage

    def _screened(
        self, screen: Screen, passages: Sequence[Passage], located: list[list[Result]], clean: Mapping[str, CleanText]
    ) -> list[Result]:
        """For each sentence who scores it, and the whole answer if that is the screen."""
        sentences: list[tuple[Sentence, bool]] = []
        for (_, text, language), results in zip(passages, located, strict=True):
            code, seed = language or identify_language(text), document_seed(text)
            sentences += [
                (Sentence(tokenizable(clean[one["sentence"]].text), code), is_audited(seed, one["start"]))
                for one in results
            ]
        ruled_out = screen.rule_out([sentence for sentence, _ in sentences], self._engine)
        negative, no_spans = {"label": self._label_names[0]}, dict.fromkeys(SPAN_NAMES if self.has_spans else ())
        answers: list[Result] = []
        for sentence, audited in sentences:
            if sentence not in ruled_out or audited:
                answers.append({SCORED_BY: AUDIT if sentence in ruled_out else ENCODER})
            else:
                answers.append(negative | ruled_out[sentence]._asdict() | no_spans | {SCORED_BY: SCREEN})
        return answers

    def _classify_sentences(self, sentences: list[str]) -> dict[str, Result]:
        if not sentences:
            return {}
        reading = Reading.of(sentences, self._reading, self._decision, self._checkpoint.config["max_input_length"])
        if self._on_asks:
            self._on_asks(sentences, reading.asks())
        answers, best = self._answers(reading), {}
        for sentence, places in zip(sentences, reading.places, strict=True):
            number, start = max(places, key=lambda place: answers[place[0]]["probability"])
            answer = answers[number]
            # Spans are counted from the start of the sentence, not of the window.
            shifted = {name: (span[0] + start, span[1] + start) for name in SPAN_NAMES if (span := answer.get(name))}
            best[sentence] = answer | shifted
        return best

    def _answers(self, reading: Reading) -> list[Result]:
        scores = reading.scores
        probabilities = self._decision.probabilities(scores["logits"]).tolist()
        labels = self._decision.labels(scores["logits"]).tolist()
        answers = [
            {"label": self._label_names[label], "probability": shares[1 if len(shares) == 2 else label], "topic": topic}
            for label, shares, topic in zip(labels, probabilities, self._topics(reading), strict=True)
        ]
        if "span_logits" in scores:
            for answer in answers:
                answer |= dict.fromkeys(SPAN_NAMES)
            for number, piece, offsets in reading.with_offsets([at for at, label in enumerate(labels) if label == 1]):
                answers[number] |= decode_spans(piece, offsets, scores["span_logits"][number].tolist())
        return answers

    def _topics(self, reading: Reading) -> list[int | None]:
        if (proportions := reading.scores.get("topic_proportions")) is not None:
            leading = proportions.argmax(axis=1)
            return np.where(self._topic_check.has_topic(proportions), leading, np.full(len(leading), None)).tolist()
        if self._screen:  # A student has no topics of its own.
            return self._screen.topics.of(Packed.of(self._engine.tokenize(reading.pieces)))
        return [None] * len(reading.pieces)


def _documents(texts: Iterable[str]) -> Iterator[Document]:
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"Row {row} is {text!r:.40}, not a text. Replace missing values with an empty string.")
        if not is_blank(text):
            yield Document(row, text)
