"""The generated model card."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from huggingface_hub import EvalResult, ModelCardData

from ..data.named_sets import Source
from ..inference.origin import Origin
from ..model.configuration_topic_causal import COUNTERFACTUAL_LABELS, TopicCausalConfig
from ..model.label_prior import prior_distribution
from ..outputs.keeping import write_whole
from .arguments import CausalTrainingArguments
from .classes import class_names
from .optimization import encoder_learning_rate

METRIC_TITLES = {"accuracy": "Accuracy", "mcc": "MCC", "f1": "F1", "precision": "Precision", "recall": "Recall"}
METRIC_TITLES |= {"exact_match": "Exact match"}
# The part is a source, a class, one of several evaluation sets, or "span".
_METRIC_KEY = re.compile(rf"(?P<prefix>[^_]+)_(?:(?P<part>.+)_)?(?P<metric>{'|'.join(METRIC_TITLES)})")
_SPLIT_OF_PREFIX = {"eval": "validation", "predict": "test"}
_MARKUP = re.compile(r"[\\`*_{}\[\]<>|#!~&$@]|:(?=//)|(?<=www)\.")


@dataclass
class CardFacts:
    """What a run has found out that the model's config doesn't say."""

    results: dict[str, dict[str, float]] = field(default_factory=dict)  # by split
    topic_quality: dict[str, float] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    collapse: str | None = None

    def add_results(self, metrics: Mapping[str, float]) -> None:
        """Keep the standard ones among metrics with a prefix, such as `eval_mcc`."""
        for key, value in metrics.items():
            if found := _METRIC_KEY.fullmatch(key):
                split = _SPLIT_OF_PREFIX.get(found["prefix"], found["prefix"])
                name = f"{split}, {found['part']}" if found["part"] else split
                self.results.setdefault(name, {})[found["metric"]] = value


def write_card(
    folder: Path,
    config: TopicCausalConfig,
    args: CausalTrainingArguments,
    facts: CardFacts,
    repo_id: str | None,
    **metadata: Any,
) -> None:
    name = metadata.get("model_name") or (repo_id or folder.resolve().name).rpartition("/")[2]
    environment = jinja2.Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["text"] = markdown_text
    template = environment.from_string(resources.files(__package__).joinpath("card.md.jinja").read_text("utf-8"))
    labels = class_names(config)
    measured = {metric for metrics in facts.results.values() for metric in metrics}
    card = template.render(
        metadata=_metadata(name, config, facts, metadata).to_yaml(),
        name=name,
        location=re.sub(r"[^\w./ -]", "_", repo_id or f"path/to/{name}"),
        config=config,
        origin=Origin.from_json(config.origin),
        labels=labels,
        counterfactual=tuple(labels) == COUNTERFACTUAL_LABELS,
        prior=config.class_prior and prior_distribution(config.class_prior, config.num_labels),
        args=args,
        learning_rate=encoder_learning_rate(args, config.encoder_config.hidden_size),
        facts=facts,
        metric_titles={key: title for key, title in METRIC_TITLES.items() if key in measured},
    )
    write_whole(folder / "README.md", card)


def markdown_text(value: object) -> str:
    """Text that Markdown shows as it is, on one line: no tag, link, formula or table cell."""
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", " ".join(str(value).split()))


def _metadata(name: str, config: TopicCausalConfig, facts: CardFacts, given: dict[str, Any]) -> ModelCardData:
    data_name = ", ".join(source.name for source in facts.sources) or "own data"
    hub_ids = list(dict.fromkeys(source.hub_id for source in facts.sources if source.hub_id))
    languages = sorted({language for source in facts.sources for language in source.languages})
    results = [
        EvalResult(
            task_type="text-classification",
            dataset_type=hub_ids[0] if len(facts.sources) == len(hub_ids) == 1 else "custom",
            dataset_name=data_name,
            dataset_split=split,
            metric_type="matthews_correlation" if metric == "mcc" else metric,
            metric_value=round(value, 4),
        )
        for split, metrics in facts.results.items()
        for metric, value in metrics.items()
    ]
    tags = given.get("tags") or []
    origin = Origin.from_json(config.origin)
    return ModelCardData(
        library_name="transformers",
        pipeline_tag="text-classification",
        base_model=given.get("finetuned_from") or config.backbone_name,
        language=given.get("language") or languages or None,
        license=given.get("license") or (origin.license if origin and not origin.commercial else None),
        datasets=given.get("dataset_tags") or hub_ids or None,
        tags=["topic-cfd", "counterfactual-detection", *([tags] if isinstance(tags, str) else tags)],
        model_name=name,
        eval_results=results or None,
    )
