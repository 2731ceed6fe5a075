"""What all recipes share: opening a model, training it stage by stage, and saving it with its terms."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from transformers import PreTrainedTokenizerBase, set_seed

from modeling_topic_cfd import TopicCausalForSequenceClassification

Model = TopicCausalForSequenceClassification
Stage = TypeVar("Stage")


def open_model(encoder: str, options: dict[str, Any], checkpoint: Path | None) -> Model:
    # On a CPU, plain attention without dropout trains short sentences fastest.
    if checkpoint is None:
        model = Model.from_backbone(encoder, attn_implementation="eager", **options)
    else:
        model = Model.from_pretrained(checkpoint, attn_implementation="eager")
    for layer in model.backbone.encoder.layer:
        layer.attention.self.dropout.p = 0.0
    return model


def trained_in_stages(
    encoder: str,
    options: dict[str, Any],
    stages: Sequence[Stage],
    train: Callable[[Model, Stage, Path], None],
    output_dir: Path,
) -> Model:
    """`train` saves the model in the folder that it is given. A stage that is there already is skipped."""
    previous = None
    for number, stage in enumerate(stages, 1):
        folder = output_dir / f"stage-{number}"
        if not (folder / "config.json").exists():
            set_seed(number)
            train(open_model(encoder, options, previous), stage, folder)
        previous = folder
    return open_model(encoder, options, previous)


def save_with_terms(
    model: Model,
    tokenizer: PreTrainedTokenizerBase,
    origin: dict[str, Any],
    sources: dict[str, dict[str, Any]],
    folder: Path,
) -> Path:
    model.config.origin = origin
    model.config.data_terms = {source["credit"]: source["terms"] for source in sources.values()}
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
