"""A model's classes: their names, and replacing them."""

import logging
from collections.abc import Sequence
from typing import Any

import datasets

from ..data.labels import COUNTERFACTUAL_LABELS, LabelMap
from ..errors import InputError, listed
from ..model.configuration_topic_causal import TopicCausalConfig
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification

logger = logging.getLogger(__name__)

_OF_THE_CLASSES = ("classifier.", "intervention.prototype", "backdoor.")


def class_names(config: TopicCausalConfig) -> list[str]:
    return [config.id2label[index] for index in range(config.num_labels)]


def take_class_names(config: TopicCausalConfig, dataset: Any) -> None:
    """Those of a `ClassLabel` column replace a model's default names. Names that it was given stay."""
    features = getattr(dataset, "features", None)
    column = features.get("labels", features.get("label")) if isinstance(features, datasets.Features) else None
    if not isinstance(column, datasets.ClassLabel):
        return
    own, numbers = class_names(config), list(range(config.num_labels))
    both = f"The data's classes are {listed(column.names)}, and the model's are {listed(own)}."
    if len(column.names) != len(own):
        raise InputError(f"{both} Build the model with num_labels={len(column.names)}.")
    places = list(map(LabelMap(own).find, column.names))
    if places == numbers:
        return
    if set(places) == set(numbers):
        raise InputError(f"{both} Put them in one order, with the data set's align_labels_with_mapping.")
    if own in (list(COUNTERFACTUAL_LABELS), [f"LABEL_{number}" for number in numbers]):
        _name_classes(config, column.names)
    else:
        logger.warning(f"{both} The model keeps its names, unless you load it with another id2label.")


def with_new_classes(
    model: TopicCausalForSequenceClassification, names: Sequence[str], keeps_spans: bool
) -> TopicCausalForSequenceClassification:
    """The same encoder, topics and middle layers, without all that was learned about the old classes."""
    config = model.config
    _name_classes(config, names)
    config.class_prior = config.train_prior = config.top_log_odds = None
    config.temperature, config.span_head, config.ask_head = 1.0, config.span_head and keeps_spans, False
    kept = {name: value for name, value in model.state_dict().items() if not name.startswith(_OF_THE_CLASSES)}
    renewed = type(model)(config, model.backbone)
    renewed.load_state_dict(kept, strict=False)
    return renewed.eval()


def _name_classes(config: TopicCausalConfig, names: Sequence[str]) -> None:
    config.id2label = dict(enumerate(names))
    config.label2id = {name: index for index, name in enumerate(names)}
