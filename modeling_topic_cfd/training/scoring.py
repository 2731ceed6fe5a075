"""The side of CausalTrainer that feeds data sets to the model and scores what comes back."""

import logging
from functools import partial
from typing import Any

import datasets
import numpy as np
from torch.utils.data import DataLoader
from transformers import EvalPrediction, PreTrainedTokenizerBase

from ..data.labels import NO_LABEL
from ..errors import InputError
from ..evaluation.calibration import best_temperature
from ..evaluation.metrics import classification_metrics
from ..evaluation.span_metrics import span_metrics
from ..model.spans import SPAN_NAMES, Span, decode_spans
from .checkpoints import CheckpointingTrainer
from .encoding import tokenized
from .source_priors import SourcePriors, sources_of

logger = logging.getLogger(__name__)

# More values than this are a column of the user's that only shares the name.
_MOST_SOURCES = 20


class ScoringTrainer(CheckpointingTrainer):
    """Takes raw text, keeps the input order, and reports the standard metrics: overall, by source, and for spans."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._has_plain_logits = not self.args.batch_eval_metrics and self.preprocess_logits_for_metrics is None
        if self._has_plain_logits:
            self.compute_metrics = partial(_with_standard_metrics, self.compute_metrics)

    def _tokenizer(self) -> PreTrainedTokenizerBase:
        tokenizer = self.processing_class or getattr(self.data_collator, "tokenizer", None)
        if tokenizer is None:
            raise InputError("CausalTrainer needs the tokenizer: CausalTrainer(..., processing_class=tokenizer).")
        return tokenizer

    def _tokenized(self, dataset: Any) -> Any:
        return tokenized(dataset, self._tokenizer(), self.model.config.max_input_length)

    def _get_dataloader(self, dataset: Any, *args: Any, **kwargs: Any) -> DataLoader[Any]:
        drop_last = self.args.dataloader_drop_last
        # Trainer would leave the last sentences out of evaluation too.
        self.args.dataloader_drop_last = drop_last and kwargs.get("is_training", False)
        try:
            loader = super()._get_dataloader(self._tokenized(dataset), *args, **kwargs)
        finally:
            self.args.dataloader_drop_last = drop_last
        # The loader's own data set has lost the columns that the model doesn't take.
        loader.all_columns = dataset
        return loader

    def _get_eval_sampler(self, eval_dataset: Any) -> None:
        # Trainer would group by length here too, and return predictions in that order.
        return None

    def evaluation_loop(self, dataloader: Any, *args: Any, metric_key_prefix: str = "eval", **kwargs: Any) -> Any:
        output = super().evaluation_loop(dataloader, *args, metric_key_prefix=metric_key_prefix, **kwargs)
        rows = getattr(dataloader, "all_columns", None)
        if self._has_plain_logits and isinstance(rows, datasets.Dataset) and output.predictions is not None:
            rows = rows.with_format(None).select(range(min(len(rows), len(logits_of(output.predictions)))))
            found = _metrics_by_source(rows, output) | self._span_metrics(rows, output.predictions)
            output.metrics.update({f"{metric_key_prefix}_{name}": value for name, value in found.items()})
        return output

    def _determine_best_metric(self, metrics: dict[str, float], *args: Any, **kwargs: Any) -> bool:
        if self.args.metric_for_best_model == "mcc" and "eval_mcc" not in metrics:
            logger.warning("This evaluation gives no MCC, so the best checkpoint is the one with the lowest loss.")
            self.args.metric_for_best_model, self.args.greater_is_better = "loss", False
        return super()._determine_best_metric(metrics, *args, **kwargs)

    def _calibrate(self, source_priors: SourcePriors | None) -> None:
        """The validation data is taken to have the class shares of its source's training data."""
        config = self.model.config
        class_prior, config.class_prior = config.class_prior, None
        try:
            output = self.predict(self.eval_dataset)
        finally:
            config.class_prior = class_prior
        logits, labelled = logits_of(output.predictions), output.label_ids != NO_LABEL
        offsets = source_priors.offsets(self.eval_dataset)[labelled] if source_priors else 0.0
        config.temperature = best_temperature(logits[labelled], output.label_ids[labelled], offsets)
        logger.info(f"Calibrated on {labelled.sum():,} validation sentences: temperature {config.temperature:.2f}.")

    def _decoded_spans(self, text: str, span_logits: np.ndarray) -> dict[str, Span | None]:
        window = self.model.config.max_input_length
        encoded = self._tokenizer()(text, truncation=True, max_length=window, return_offsets_mapping=True)
        return decode_spans(text, encoded["offset_mapping"], span_logits.tolist())

    def _span_metrics(self, rows: datasets.Dataset, predictions: Any) -> dict[str, float]:
        """Of every sentence with span labels, whatever class it is given."""
        if not self.model.config.span_head or not {"text", "antecedent"} <= set(rows.column_names):
            return {}
        marked = [(index, row) for index, row in enumerate(rows) if row["antecedent"] is not None]
        texts = [row["text"] for _, row in marked]
        predicted = [self._decoded_spans(row["text"], predictions[1][index]) for index, row in marked]
        gold = [{name: row.get(name) for name in SPAN_NAMES} for _, row in marked]
        return span_metrics(texts, predicted, gold) if marked else {}


def logits_of(predictions: Any) -> np.ndarray:
    """A model with a span head predicts (logits, span logits)."""
    return predictions[0] if isinstance(predictions, tuple) else predictions


def _with_standard_metrics(compute_metrics: Any, prediction: EvalPrediction) -> dict[str, float]:
    standard = classification_metrics(logits_of(prediction.predictions), prediction.label_ids)
    return standard if compute_metrics is None else standard | compute_metrics(prediction)


def _metrics_by_source(rows: datasets.Dataset, output: Any) -> dict[str, float]:
    sources = np.array(list(map(str, sources_of(rows))))
    names = list(dict.fromkeys(sources.tolist()))
    if output.label_ids is None or not 1 < len(names) <= _MOST_SOURCES:
        return {}
    logits = logits_of(output.predictions)
    return {
        f"{source}_{name}": value
        for source in names
        for name, value in classification_metrics(
            logits[sources == source], output.label_ids[sources == source]
        ).items()
    }
