"""The `counterfactual-detection` pipeline."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY
from transformers.utils import logging

from .asks import ask_results, decode_asks
from .label_prior import Prior, out_of_reach, prior_shift
from .spans import SPAN_NAMES, decode_spans, span_results

logger = logging.get_logger(__name__)

PIPELINE_TASK = "counterfactual-detection"
WORDS_PER_TOPIC = 5
_TOKENS_PER_BATCH = 1024
_TOKENIZER_OPTIONS = ("truncation", "max_length", "padding")
_RESULT_OPTIONS = ("threshold", "class_prior", "top_k_topics", "top_k")


class CounterfactualDetectionPipeline(Pipeline):
    """Classifies a sentence, or a `{"text": ..., "text_pair": ...}` pair, and names its leading topics.

    Each result has `label`, `score` (the probability of that label), `probability` (that of class 1 when there are two
    classes, otherwise the same as `score`) and `topics`. A model with a span head adds `antecedent` and `consequent`:
    `{"text", "start", "end"}` for a sentence of class 1, otherwise None. A model with an ask head adds `asks`, a list
    of `{"text", "start", "end", "kind", "form", "score"}`, whatever the class.

    Args:
        threshold: With two classes, label 1 from this probability on.
        class_prior: The class shares to predict for, as in `TopicCausalConfig`.
        top_k_topics: How many topics to list.
        top_k: Give a list of results, one for each of so many labels, the chosen one first. None gives all.
        truncation, max_length, padding: As for the tokenizer. A text is always cut to the model's window.
        batch_size: As in any pipeline. Without it, a list is scored in batches of similar length, and keeps its order.
    """

    _load_tokenizer = True
    _load_processor = False
    _load_image_processor = False
    _load_feature_extractor = False

    def __call__(
        self, inputs: Any, *args: Any, num_workers: int | None = None, batch_size: int | None = None, **options: Any
    ) -> Any:
        call = partial(super().__call__, num_workers=num_workers, **options)
        if not isinstance(inputs, list) or batch_size or self._batch_size:
            return call(inputs, *args, batch_size=batch_size)
        tokenizer_options = self._preprocess_params | self._sanitize_parameters(**options)[0]
        lengths = [self.preprocess(one, **tokenizer_options)["input_ids"].shape[1] for one in inputs]
        results: dict[int, Any] = {}
        for rows in _similar_lengths(lengths):
            self.call_count = 0  # After ten calls on a GPU, Transformers would advise to batch.
            results.update(zip(rows, call([inputs[row] for row in rows], *args, batch_size=len(rows)), strict=True))
        return [results[row] for row in range(len(inputs))]

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown := [name for name in options if name not in _TOKENIZER_OPTIONS + _RESULT_OPTIONS]:
            known = ", ".join(_RESULT_OPTIONS + _TOKENIZER_OPTIONS)
            raise TypeError(f"The {PIPELINE_TASK} pipeline has no option {unknown[0]!r}. It takes {known}.")
        options = {name: value for name, value in options.items() if value is not None or name == "top_k"}
        threshold = options.get("threshold")
        if threshold is not None and (self.model.config.num_labels != 2 or not 0 <= threshold <= 1):
            raise ValueError(f"A threshold lies between 0 and 1 and needs a model with two classes; got {threshold}.")
        return {name: options[name] for name in _TOKENIZER_OPTIONS if name in options}, {}, options

    def _encode(self, truncation: Any = True, max_length: int | None = None, **options: Any) -> Any:
        window = self.model.config.max_input_length
        if truncation in (False, "do_not_truncate"):
            truncation, max_length = True, window
        return self.tokenizer(**options, truncation=truncation, max_length=min(max_length or window, window))

    def preprocess(self, inputs: str | dict[str, str], **tokenizer_options: Any) -> Any:
        texts: dict[str, Any] = inputs if isinstance(inputs, dict) else {"text": inputs}
        return {**self._encode(**texts, **tokenizer_options, return_tensors="pt"), "text": texts["text"]}

    def _forward(self, model_inputs: Any) -> Any:
        text = model_inputs.pop("text")
        outputs = {**self.model(**model_inputs, return_dict=True), "text": text}
        if (topic_model := self.model.topic_model) is not None:
            outputs["known_words"] = (topic_model.slot_of_token[model_inputs["input_ids"]] >= 0).sum(1)
        return outputs

    def postprocess(
        self,
        model_outputs: Any,
        threshold: float | None = None,
        class_prior: Prior | None = None,
        top_k_topics: int = 3,
        **options: Any,
    ) -> dict[str, Any] | list[dict[str, Any]]:
        config = self.model.config
        if warning := out_of_reach(vars(config), class_prior, threshold):
            logger.warning_once(warning)
        logits = model_outputs["logits"][0].float()
        if class_prior is not None:
            logits = logits + torch.tensor(prior_shift(class_prior, config.train_prior))
            if config.class_prior is not None:
                logits = logits - torch.tensor(prior_shift(config.class_prior, config.train_prior))
        probabilities = logits.softmax(-1).tolist()
        labels = logits.argsort(descending=True, stable=True).tolist()
        if threshold is not None:
            labels = [1, 0] if probabilities[1] >= threshold else [0, 1]
        proportions = model_outputs["topic_proportions"] if model_outputs.get("known_words") else None

        def result(label: int) -> dict[str, Any]:
            found = {
                "label": config.id2label[label],
                "score": probabilities[label],
                "probability": probabilities[1 if config.num_labels == 2 else label],
                "topics": [] if proportions is None else self._leading_topics(proportions[0], top_k_topics),
            }
            if config.span_head:
                found |= self._spans(model_outputs, options) if label == 1 else dict.fromkeys(SPAN_NAMES)
            if config.ask_head:
                found["asks"] = self._asks(model_outputs, options)
            return found

        return list(map(result, labels[: options["top_k"]])) if "top_k" in options else result(labels[0])

    def _spans(self, model_outputs: Any, options: dict[str, Any]) -> dict[str, Any]:
        text, scores = model_outputs["text"], model_outputs["span_logits"][0].tolist()
        return span_results(text, decode_spans(text, self._offsets(text, options), scores))

    def _asks(self, model_outputs: Any, options: dict[str, Any]) -> list[dict[str, Any]]:
        text, scores = model_outputs["text"], model_outputs["ask_logits"][0].tolist()
        return ask_results(text, decode_asks(text, self._offsets(text, options), scores))

    def _offsets(self, text: str, options: dict[str, Any]) -> Any:
        cutting = options.get("truncation", True), options.get("max_length")
        return self._encode(*cutting, text=text, return_offsets_mapping=True)["offset_mapping"]

    def _leading_topics(self, proportions: torch.Tensor, count: int) -> list[dict[str, Any]]:
        words = self.model.topic_words(WORDS_PER_TOPIC)
        return [
            {"topic": topic, "share": float(proportions[topic]), "words": words[topic]}
            for topic in proportions.argsort(descending=True)[:count].tolist()
        ]


def _similar_lengths(lengths: list[int]) -> Iterator[list[int]]:
    """The rows of each batch, the longest first. A batch ends where a row would be mostly padding."""
    rows: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if rows and ((len(rows) + 1) * lengths[rows[0]] > _TOKENS_PER_BATCH or 2 * lengths[row] < lengths[rows[0]]):
            yield rows
            rows = []
        rows.append(row)
    if rows:
        yield rows


def pipeline_entry() -> dict[str, Any]:
    """What a checkpoint's `custom_pipelines` says about this task."""
    return {
        "impl": f"{Path(__file__).stem}.{CounterfactualDetectionPipeline.__name__}",
        "pt": ["AutoModelForSequenceClassification"],
        "type": "text",
    }


def register_pipeline() -> None:
    """For a model that is handed to `pipeline()` as an object. A folder names its own pipeline."""
    if PIPELINE_TASK not in PIPELINE_REGISTRY.supported_tasks:
        PIPELINE_REGISTRY.register_pipeline(
            PIPELINE_TASK, CounterfactualDetectionPipeline, pt_model=AutoModelForSequenceClassification, type="text"
        )
