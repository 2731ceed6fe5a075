"""predictions.jsonl."""

import json
from pathlib import Path
from typing import Any

import datasets
import numpy as np
from scipy.special import softmax

from ..data.labels import NO_LABEL
from ..model.spans import SPAN_NAMES, span_results
from .checkpoints import PREDICTIONS_FILE
from .scoring import ScoringTrainer, logits_of
from .topic_corpus import TopicCorpus


def write_predictions(trainer: ScoringTrainer, test: datasets.Dataset, predictions: Any, positions: np.ndarray) -> None:
    """One line for each row of the tokenized `test`, whose predictions are at `positions`."""
    config, topic_model = trainer.model.config, trainer.model.topic_model
    probabilities = softmax(logits_of(predictions).astype(float), axis=1)
    if topic_model is not None:
        topics = TopicCorpus(test["input_ids"][:], []).proportions(topic_model).argmax(axis=1)
    with (Path(trainer.args.output_dir) / PREDICTIONS_FILE).open("w", encoding="utf-8") as file:
        for index, (row, position) in enumerate(zip(test, positions, strict=True)):
            shares = probabilities[position]
            label = int(shares.argmax())
            line = {name: row[name] for name in ("text", "text_pair") if name in row}
            line |= {"label": config.id2label[label], "probability": shares[1 if len(shares) == 2 else label]}
            if row.get("label", NO_LABEL) != NO_LABEL:
                line["gold_label"] = config.id2label[row["label"]]
            if topic_model is not None:
                line["topic"] = int(topics[index])
            if config.span_head:
                spans = trainer._decoded_spans(row["text"], predictions[1][position]) if label == 1 else None
                line |= span_results(row["text"], spans or dict.fromkeys(SPAN_NAMES))
            file.write(json.dumps(line, ensure_ascii=False) + "\n")
