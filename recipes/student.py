"""Train a ready detector's student, and put it into the package. An interrupted build carries on.

python -m recipes.student open --data_dir DATA
"""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoTokenizer
from transformers.trainer_utils import get_last_checkpoint

from modeling_topic_cfd import CausalTrainer, CausalTrainingArguments
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.ready.adapter import pack
from modeling_topic_cfd.model.asks import ASKING
from modeling_topic_cfd.training.training_set import LOSS_COLUMNS

from .answers import Tutor
from .build import SHIPPED, recipe_options, train_stage
from .corpora import unlabelled_sentences
from .recipe import Recipe
from .review_labels import Sentence
from .sentences import as_dataset, labelled_sentences
from .stages import open_model, trained_in_stages

_TEMPERATURE = 2.0
# Of the sentences that are plainly neither counterfactual nor an ask, only some are taught.
_PLAIN, _PLAIN_ONE_IN = -3.0, 6


class Distiller(CausalTrainer):
    """Learns the tutor's two log-odds, softened (Hinton et al. 2015), and its spans and asks as labels."""

    _loss_columns = (*LOSS_COLUMNS, "log_odds")

    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        taught = inputs.pop("log_odds")
        # The hard labels would push the log-odds away from the tutor's.
        inputs["loss_weight"], inputs["asking"] = torch.zeros(len(taught)), taught[:, 1].sigmoid()
        loss, outputs = super().compute_loss(model, inputs, True, num_items_in_batch)
        own = torch.stack([outputs.logits.diff()[:, 0], outputs.ask_logits[:, 0, ASKING]], dim=1)
        misses = functional.binary_cross_entropy_with_logits(own / _TEMPERATURE, (taught / _TEMPERATURE).sigmoid())
        loss = loss + 2 * _TEMPERATURE**2 * misses
        return (loss, outputs) if return_outputs else loss


def first_student(recipe: Recipe, data_dir: Path, output_dir: Path) -> Path:
    """It learns from the labels alone, so it can be trained beside the detector."""
    student = recipe.student
    assert student is not None
    train = partial(train_stage, recipe, AutoTokenizer.from_pretrained(student.encoder), data_dir)
    trained_in_stages(student.encoder, student.model, student.stages, train, output_dir)
    return output_dir / f"stage-{len(student.stages)}"


def lessons(recipe: Recipe, first: Tutor, data_dir: Path) -> list[str]:
    """Of the labelled sentences and the pool, those that the first student suspects and some of the others."""
    assert recipe.student is not None
    texts = [row["text"] for row in labelled_sentences(recipe, data_dir)]
    for corpus, count in recipe.student.pool.items():
        texts += [row["text"] for row in islice(unlabelled_sentences(corpus, data_dir), count)]
    answers = first.answers(list(dict.fromkeys(texts)))
    return [one["text"] for one in _thinned(answers, 0)]


def distilled(recipe: Recipe, first: Path, answers: list[Sentence], folder: Path) -> Path:
    student = recipe.student
    assert student is not None
    if not (folder / "config.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        rows = as_dataset([one | {"label": int(one["log_odds"][0] > 0)} for one in answers])
        trainer = Distiller(
            open_model(student.encoder, student.model, first),
            CausalTrainingArguments(str(folder), save_steps=1000, save_total_limit=1, **student.distillation),
            train_dataset=rows.add_column("log_odds", [one["log_odds"] for one in answers]),
            processing_class=AutoTokenizer.from_pretrained(student.encoder),
        )
        trainer.train(resume_from_checkpoint=get_last_checkpoint(folder))
        trainer.save_model()
    return folder


def _thinned(answers: list[Sentence], seed: int) -> list[Sentence]:
    drawn = np.random.default_rng(seed).integers(_PLAIN_ONE_IN, size=len(answers)) == 0
    return [one for one, is_drawn in zip(answers, drawn, strict=True) if is_drawn or max(one["log_odds"]) > _PLAIN]


def main() -> None:
    recipe, data_dir, output_dir = recipe_options(__doc__)
    first = first_student(recipe, data_dir, output_dir / ready.STUDENT)
    answers = Tutor.open(output_dir / SHIPPED).answers(lessons(recipe, Tutor.open(first), data_dir))
    student = distilled(recipe, first, answers, output_dir / ready.STUDENT / "distilled")
    pack(student, 0, ready.FOLDERS[recipe.origin["detector"]] / ready.STUDENT)


if __name__ == "__main__":
    main()
