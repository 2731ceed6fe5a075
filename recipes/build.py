"""Train a ready detector by its recipe, and put it into the package. An interrupted build carries on.

python -m recipes.build open --data_dir DATA
"""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from datasets import Dataset
from torch import nn
from transformers import AutoTokenizer, PreTrainedTokenizerBase, set_seed
from transformers.trainer_utils import get_last_checkpoint

from modeling_topic_cfd import CausalTrainer, CausalTrainingArguments
from modeling_topic_cfd.evaluation.metrics import best_temperature
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.ready.adapter import pack, unpack
from modeling_topic_cfd.model.asks import ASKING
from modeling_topic_cfd.model.label_prior import prior_shift

from .int8_training import multiply_in_int8
from .recipe import REFERENCE_PRIOR, Recipe, Stage
from .sentences import calibration_set, own_labels, training_set
from .stages import Model, save_with_terms, trained_in_stages
from .topics import fit_subject_topics

SHIPPED = "shipped"
_EVERY_STAGE: dict[str, Any] = {
    # The topics are fitted apart. Trained further on single sentences, they would drift towards the languages.
    "topic_pretrain_steps": 0,
    "topic_learning_rate": 0,
    "save_steps": 300,
    "save_total_limit": 1,
    "include_num_input_tokens_seen": "all",
}


def build(recipe: Recipe, data_dir: Path, output_dir: Path) -> Path:
    """Gives the finished checkpoint's folder."""
    tokenizer = AutoTokenizer.from_pretrained(recipe.encoder)
    train = partial(train_stage, recipe, tokenizer, data_dir)
    model = trained_in_stages(recipe.encoder, recipe.model, recipe.stages, train, output_dir)
    if recipe.refit_topics:
        set_seed(0)
        fit_subject_topics(model, tokenizer, own_labels("written"))
    finished = output_dir / "detector"
    _calibrate(
        model, tokenizer, calibration_set(recipe, data_dir), recipe.calibration_prior or recipe.class_prior, finished
    )
    model.config.class_prior = recipe.class_prior
    if model.ask_head is not None:
        model.ask_head.bias.data[ASKING] += recipe.ask_shift
    return save_with_terms(model, tokenizer, recipe.origin, recipe.sources(), finished)


def train_stage(
    recipe: Recipe, tokenizer: PreTrainedTokenizerBase, data_dir: Path, model: Model, stage: Stage, folder: Path
) -> None:
    if not stage.dropout:
        for module in model.backbone.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
    if stage.int8:
        multiply_in_int8(model.backbone)
    if stage.fit_topics:
        written = [row for row in own_labels("written") if stage.repeats(row)]
        fit_subject_topics(model, tokenizer, written)
    topic_words = model.config.topic_word_table
    folder.mkdir(parents=True, exist_ok=True)
    arguments = CausalTrainingArguments(str(folder), fast_bf16=not stage.int8, **_EVERY_STAGE | stage.training)
    rows = training_set(recipe, stage, data_dir, arguments.seed)
    trainer = CausalTrainer(model, arguments, train_dataset=rows, processing_class=tokenizer)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(folder))
    # The trainer takes both from the mixture, whose class shares are offset and whose text is not all reviews.
    model.config.train_prior, model.config.topic_word_table = REFERENCE_PRIOR, topic_words
    trainer.save_model()
    trainer.save_state()


def _calibrate(
    model: Model, tokenizer: PreTrainedTokenizerBase, reviews: Dataset, class_prior: float, folder: Path
) -> None:
    shortest_first = reviews.select(np.argsort([len(text) for text in reviews["text"]]))
    output = CausalTrainer(model, CausalTrainingArguments(str(folder)), processing_class=tokenizer).predict(
        shortest_first
    )
    shift = np.array(prior_shift(class_prior, REFERENCE_PRIOR))
    model.config.temperature = best_temperature(output.predictions, output.label_ids, shift)


def recipe_options(description: str) -> tuple[Recipe, Path, Path]:
    """From the command line: the recipe, the data's folder and the checkpoints' folder."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("name", help="a recipe in this folder, without its ending")
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds the corpora's folders")
    parser.add_argument("--output_dir", type=Path, help="for checkpoints (default: out-NAME)")
    options = parser.parse_args()
    return Recipe.named(options.name), options.data_dir, options.output_dir or Path(f"out-{options.name}")


def main() -> None:
    recipe, data_dir, output_dir = recipe_options(__doc__)
    checkpoint = build(recipe, data_dir, output_dir)
    # Each stage trains adapters of its own on top of the last one's, so their ranks add up.
    rank = sum(stage.training["lora_rank"] for stage in recipe.stages)
    folder = ready.FOLDERS[recipe.origin["detector"]]
    pack(checkpoint, rank, folder)
    # The student and the screen learn from the weights as they are shipped, rounded.
    unpack(folder, output_dir / SHIPPED)
    # The card is written from the scores, and a detector needs one before it can be scored.
    (folder / ready.CARD_FILE).touch()


if __name__ == "__main__":
    main()
