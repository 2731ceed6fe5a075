"""Train the wish reader by its recipe, and put it into the package. An interrupted build carries on.

python -m recipes.wishes.reader --data_dir DATA
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import datasets
import yaml
from transformers import AutoTokenizer, PreTrainedTokenizerBase
from transformers.trainer_utils import get_last_checkpoint

from modeling_topic_cfd import CausalTrainer, CausalTrainingArguments
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.ready.adapter import pack

from ..recipe import terms_of
from ..review_labels import Sentence
from ..stages import Model, save_with_terms, trained_in_stages
from ..thinning import passes_over
from .labelled import TRAINING_LABELS, labelled_sentences, read_reviews, with_text
from .written import FOLDER, written_sentences

_NUMBER, _TEXT = datasets.Value("int64"), datasets.Value("string")
_ASK = {"start": _NUMBER, "end": _NUMBER, "kind": _TEXT, "form": _TEXT}
_COLUMNS = datasets.Features(text=_TEXT, label=_NUMBER, fault=_NUMBER, asks=datasets.List(_ASK))


@dataclass(frozen=True)
class Stage:
    rounds: list[int]  # of labelling
    passes: dict[str, int]  # how often the `real` sentences are read, and each file in written/
    training: dict[str, Any]  # CausalTrainingArguments


@dataclass(frozen=True)
class ReaderRecipe:
    origin: dict[str, Any]
    encoder: str
    model: dict[str, Any]  # TopicCausalConfig
    corpora: list[str]
    stages: list[Stage]
    class_prior: float
    pool: dict[str, int]  # for each corpus, among how many sentences the uncertain ones are sought
    screen: dict[str, int]  # for each corpus, how many unlabelled sentences the screen is taught

    @classmethod
    def read(cls, path: Path = FOLDER / "reader.yaml") -> Self:
        stated = yaml.safe_load(path.read_text("utf-8"))
        return cls(**stated | {"stages": [Stage(**stage) for stage in stated["stages"]]})

    def sources(self) -> dict[str, dict[str, Any]]:
        return terms_of(["written", *self.corpora, *self.pool, *self.screen])


def real_sentences(corpora: list[str], data_dir: Path, rounds: list[int]) -> list[Sentence]:
    reviews = [review for corpus in corpora for review in read_reviews(TRAINING_LABELS / f"{corpus}.jsonl")]
    chosen = with_text([review for review in reviews if review["round"] in rounds], data_dir)
    return [sentence | {"round": review["round"]} for review in chosen for sentence in labelled_sentences(review)]


def training_set(recipe: ReaderRecipe, stage: Stage, data_dir: Path) -> datasets.Dataset:
    """Most sentences of the random rounds are plainly no ask, and are thinned. Later ones were chosen as hard."""
    real, passes = real_sentences(recipe.corpora, data_dir, stage.rounds), stage.passes
    random, hard = ([row for row in real if (row["round"] <= 1) is is_random] for is_random in (True, False))
    parts = [passes_over(_as_dataset(random), passes["real"]), _as_dataset(hard * passes["real"])]
    parts += [_as_dataset(list(written_sentences(name)) * count) for name, count in passes.items() if name != "real"]
    return datasets.concatenate_datasets(parts)


def build(recipe: ReaderRecipe, data_dir: Path, output_dir: Path) -> Path:
    """Gives the finished checkpoint's folder."""
    tokenizer = AutoTokenizer.from_pretrained(recipe.encoder)

    def train(model: Model, stage: Stage, folder: Path) -> None:
        _train(model, tokenizer, stage, training_set(recipe, stage, data_dir), folder)

    model = trained_in_stages(recipe.encoder, recipe.model, recipe.stages, train, output_dir)
    model.config.class_prior = recipe.class_prior
    return save_with_terms(model, tokenizer, recipe.origin, recipe.sources(), output_dir / "reader")


def _train(model: Model, tokenizer: PreTrainedTokenizerBase, stage: Stage, rows: datasets.Dataset, to: Path) -> None:
    to.mkdir(parents=True, exist_ok=True)
    options: dict[str, Any] = {"save_steps": 400, "save_total_limit": 1} | stage.training
    trainer = CausalTrainer(
        model, CausalTrainingArguments(str(to), **options), train_dataset=rows, processing_class=tokenizer
    )
    trainer.train(resume_from_checkpoint=get_last_checkpoint(to))
    trainer.save_model()
    trainer.save_state()


def _as_dataset(sentences: list[Sentence]) -> datasets.Dataset:
    columns = {
        "text": [row["text"] for row in sentences],
        "label": [int(bool(row["asks"])) for row in sentences],
        "fault": [row["fault"] for row in sentences],
        "asks": [[{name: ask[name] for name in _ASK} for ask in row["asks"]] for row in sentences],
    }
    return datasets.Dataset.from_dict(columns, _COLUMNS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds the corpora's folders")
    parser.add_argument("--output_dir", type=Path, default=Path("out-reader"), help="for checkpoints")
    options = parser.parse_args()
    recipe = ReaderRecipe.read()
    checkpoint = build(recipe, options.data_dir, options.output_dir)
    pack(checkpoint, sum(stage.training["lora_rank"] for stage in recipe.stages), ready.HOME / "wishes")


if __name__ == "__main__":
    main()
