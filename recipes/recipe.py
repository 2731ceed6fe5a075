"""What a recipe says, and the sentences that it names."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import datasets
import numpy as np
import yaml

from modeling_topic_cfd.data.corpus import DataArguments, load_corpus
from modeling_topic_cfd.data.named_sets import NAMED_SETS
from modeling_topic_cfd.training.training_set import SourcePriors

from .review_labels import Sentence, read_labels, with_text
from .thinning import passes_over

FOLDER = Path(__file__).parent
OWN_TEST_DATA = FOLDER.parent / "benchmarks" / "data"
REFERENCE_PRIOR = [0.9, 0.1]

_SPAN = datasets.List(datasets.Value("int64"))
_COLUMNS = datasets.Features(
    text=datasets.Value("string"),
    label=datasets.Value("int64"),
    antecedent=_SPAN,
    consequent=_SPAN,
    logit_offsets=datasets.List(datasets.Value("float64")),
)


@dataclass(frozen=True)
class Stage:
    passes: dict[str, int]  # how often each source is read
    training: dict[str, Any]  # CausalTrainingArguments
    rounds: dict[int, int] | None = None  # how often each round of labelling is read in a pass; by default all once
    thin: bool = False
    fit_topics: bool = False
    dropout: bool = True  # in the encoder
    int8: bool = False  # for the products with frozen weights

    def repeats(self, row: Sentence) -> int:
        return 1 if self.rounds is None else self.rounds.get(int(row["round"]), 0)


@dataclass(frozen=True)
class ScreenRecipe:
    unlabelled: dict[str, int]  # corpora, and how many of their sentences are taught at random
    suspects: dict[str, int]  # for each language, how many more are taught because a first screen suspects them
    cutoffs_on: dict[str, dict[str, int]]  # for each language, corpora and how many of their sentences are read
    most_read: int | None = None  # sentences of each corpus
    written_reviews: bool = True  # they stand in for real reviews whose terms the detector does not allow


@dataclass(frozen=True)
class Recipe:
    origin: dict[str, Any]
    encoder: str
    model: dict[str, Any]  # TopicCausalConfig
    stages: list[Stage]
    calibration: list[str]  # corpora, of which the validation reviews are read
    class_prior: float  # the share of counterfactuals that the detector assumes by default
    screen: ScreenRecipe

    @classmethod
    def named(cls, name: str) -> Self:
        stated = yaml.safe_load((FOLDER / f"{name}.yaml").read_text("utf-8"))
        stages, screen = [Stage(**stage) for stage in stated["stages"]], ScreenRecipe(**stated["screen"])
        return cls(**stated | {"stages": stages, "screen": screen})

    def sources(self) -> dict[str, dict[str, Any]]:
        """The credit and the terms of all that the weights have seen."""
        return terms_of([*(name for stage in self.stages for name in stage.passes), *self.calibration])


def terms_of(sources: list[str]) -> dict[str, dict[str, Any]]:
    known = yaml.safe_load((FOLDER / "sources.yaml").read_text("utf-8"))
    for name, named in NAMED_SETS.items():
        known[name] = {"credit": named.source.credit, "terms": named.source.terms, "commercial": False}
    return {name: known[name] for name in sources}


def own_labels(source: str) -> list[Sentence]:
    """Written sentences come with their text. Labels of other people's text do not."""
    files = sorted((FOLDER / "labels" / source).glob("*.csv")) + [FOLDER / "model_labelled.csv"] * (source == "written")
    return [{"round": 1, "subject": None, "language": path.stem} | row for path in files for row in read_labels(path)]


def ordinary_reviews(split: str) -> dict[str, list[Sentence]]:
    """The benchmark's labels, by language."""
    files = sorted(OWN_TEST_DATA.glob("ordinary_reviews/*.csv"))
    return {path.stem: [row for row in read_labels(path) if row["split"] == split] for path in files}


def calibration_set(recipe: Recipe, data_dir: Path) -> datasets.Dataset:
    labels = [row for rows in ordinary_reviews("validation").values() for row in rows]
    allowed = [row for row in labels if any(source in row["corpus"] for source in recipe.calibration)]
    return _as_dataset(with_text(allowed, data_dir))


def training_set(stage: Stage, data_dir: Path) -> datasets.Dataset:
    sources = _public_sets([name for name in stage.passes if name in NAMED_SETS], data_dir)
    for name in stage.passes.keys() - sources.keys():
        rows = [row for row in own_labels(name) for _ in range(stage.repeats(row))]
        sources[name] = _as_dataset(rows if name == "written" else with_text(rows, data_dir))
    return datasets.concatenate_datasets(
        [
            passes_over(sources[name], passes) if stage.thin else sources[name].repeat(passes)
            for name, passes in stage.passes.items()
        ]
    )


def _public_sets(names: list[str], data_dir: Path) -> dict[str, datasets.Dataset]:
    """Without the sentences of any validation or test split, and with offsets that take out each set's class shares."""
    if not names:
        return {}
    arguments = DataArguments(dataset_name=",".join(names), data_dir=str(data_dir))
    rows = load_corpus(arguments, ["train", "validation"]).splits["train"]
    offsets = SourcePriors(rows, rows["label"][:], REFERENCE_PRIOR, 2).offsets(rows)
    whole = _as_dataset(rows.add_column("logit_offsets", offsets.tolist()).to_list())
    source = np.array(rows["source"][:])
    return {name: whole.select(np.flatnonzero(source == name)) for name in names}


def _as_dataset(sentences: list[Sentence]) -> datasets.Dataset:
    rows = [{name: ({"logit_offsets": [0.0, 0.0]} | row).get(name) for name in _COLUMNS} for row in sentences]
    return datasets.Dataset.from_list(rows, _COLUMNS)
