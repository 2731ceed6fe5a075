"""The `counterfactual-detection` pipeline."""

from pathlib import Path
from typing import Any

import torch
from transformers import Pipeline

from .label_prior import Prior, prior_shift
from .spans import SPAN_NAMES, decode_spans, span_results

PIPELINE_TASK = "counterfactual-detection"
WORDS_PER_TOPIC = 5


class CounterfactualDetectionPipeline(Pipeline):
    """Classifies a sentence, or a `{"text": ..., "text_pair": ...}` pair, and names its leading topics.

    Each result has `label`, `score` (the probability of that label), `probability` (that of class 1 when there are two
    classes, otherwise the same as `score`) and `topics`. A model with a span head adds `antecedent` and `consequent`:
    `{"text", "start", "end"}` for a sentence of class 1, otherwise None.

    Args:
        threshold: With two classes, label 1 from this probability on.
        class_prior: The class shares to predict for, as in `TopicCausalConfig`.
        top_k_topics: How many topics to list.
    """

    _load_tokenizer = True
    _load_processor = False
    _load_image_processor = False
    _load_feature_extractor = False

    def _sanitize_parameters(
        self, threshold: float | None = None, class_prior: Prior | None = None, top_k_topics: int | None = None
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if threshold is not None and (self.model.config.num_labels != 2 or not 0 <= threshold <= 1):
            raise ValueError(f"A threshold lies between 0 and 1 and needs a model with two classes; got {threshold}.")
        options = {"threshold": threshold, "class_prior": class_prior, "top_k_topics": top_k_topics}
        return {}, {}, {name: value for name, value in options.items() if value is not None}

    def preprocess(self, inputs: str | dict[str, str]) -> Any:
        texts = inputs if isinstance(inputs, dict) else {"text": inputs}
        window = self.model.config.max_input_length
        return {
            **self.tokenizer(**texts, truncation=True, max_length=window, return_tensors="pt"),
            "text": texts["text"],
        }

    def _forward(self, model_inputs: Any) -> Any:
        text = model_inputs.pop("text")
        outputs = {**self.model(**model_inputs), "text": text}
        if (topic_model := self.model.topic_model) is not None:
            outputs["known_words"] = (topic_model.slot_of_token[model_inputs["input_ids"]] >= 0).sum(1)
        return outputs

    def postprocess(
        self,
        model_outputs: Any,
        threshold: float | None = None,
        class_prior: Prior | None = None,
        top_k_topics: int = 3,
    ) -> dict[str, Any]:
        config = self.model.config
        logits = model_outputs["logits"][0].float()
        if class_prior is not None:
            logits = logits + torch.tensor(prior_shift(class_prior, config.train_prior))
            if config.class_prior is not None:
                logits = logits - torch.tensor(prior_shift(config.class_prior, config.train_prior))
        probabilities = logits.softmax(-1).tolist()
        label = int(logits.argmax()) if threshold is None else int(probabilities[1] >= threshold)
        proportions = model_outputs["topic_proportions"] if model_outputs.get("known_words") else None
        result = {
            "label": config.id2label[label],
            "score": probabilities[label],
            "probability": probabilities[1 if config.num_labels == 2 else label],
            "topics": [] if proportions is None else self._leading_topics(proportions[0], top_k_topics),
        }
        if not config.span_head:
            return result
        return result | (self._spans(model_outputs) if label == 1 else dict.fromkeys(SPAN_NAMES))

    def _spans(self, model_outputs: Any) -> dict[str, Any]:
        text, window = model_outputs["text"], self.model.config.max_input_length
        offsets = self.tokenizer(text, truncation=True, max_length=window, return_offsets_mapping=True)[
            "offset_mapping"
        ]
        return span_results(text, decode_spans(text, offsets, model_outputs["span_logits"][0].tolist()))

    def _leading_topics(self, proportions: torch.Tensor, count: int) -> list[dict[str, Any]]:
        words = self.model.topic_words(WORDS_PER_TOPIC)
        return [
            {"topic": topic, "share": float(proportions[topic]), "words": words[topic]}
            for topic in proportions.argsort(descending=True)[:count].tolist()
        ]


def pipeline_entry() -> dict[str, Any]:
    """What a checkpoint's `custom_pipelines` says about this task."""
    return {
        "impl": f"{Path(__file__).stem}.{CounterfactualDetectionPipeline.__name__}",
        "pt": ["AutoModelForSequenceClassification"],
        "type": "text",
    }
