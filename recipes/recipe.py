"""What a recipe says."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import yaml

from modeling_topic_cfd.data.named_sets import NAMED_SETS

from .review_labels import Sentence

FOLDER = Path(__file__).parent
OWN_TEST_DATA = FOLDER.parent / "benchmarks" / "data"
REFERENCE_PRIOR = [0.9, 0.1]
# In a stage's passes: the reviews that are labelled with their asks, and the files of wishes/written.
FEEDBACK, WRITTEN_ASKS = "feedback", "written-asks/"


@dataclass(frozen=True)
class Stage:
    passes: dict[str, int]  # how often each source is read
    training: dict[str, Any]  # CausalTrainingArguments
    rounds: dict[int, int] | None = None  # how often each round of labelling is read in a pass; by default all once
    languages: dict[str, float] | None = None  # the share of each one's sentences that is read; `other` for the rest
    plain_without_asks: bool = False  # whether a written sentence without an ask counts as not counterfactual
    thin: bool = False
    fit_topics: bool = False
    dropout: bool = True  # in the encoder
    int8: bool = False  # for the products with frozen weights

    def repeats(self, row: Sentence) -> int:
        shares = self.languages or {"other": 1.0}
        if zlib.crc32(row["text"].encode()) >= shares.get(row["language"], shares["other"]) * 2**32:
            return 0
        return 1 if self.rounds is None else self.rounds.get(int(row["round"]), 0)


@dataclass(frozen=True)
class StudentRecipe:
    encoder: str  # with the detector's tokens
    model: dict[str, Any]  # TopicCausalConfig
    stages: list[Stage]  # on the labels, before it learns the detector's answers
    pool: dict[str, int]  # corpora, and among how many of their unlabelled sentences further lessons are sought
    distillation: dict[str, Any]  # CausalTrainingArguments


@dataclass(frozen=True)
class ScreenRecipe:
    """Before a student, the screen learns the student's lessons and needs only `finds_kept`."""

    finds_kept: float = 1.0  # of those in the lessons that are held out
    unlabelled: dict[str, int] = field(default_factory=dict)  # corpora, and how many sentences are taught at random
    most_read: int | None = None  # sentences of each of those
    suspects: dict[str, int] = field(default_factory=dict)  # by language, how many more a first screen may add
    cutoffs_on: dict[str, dict[str, int]] = field(default_factory=dict)  # by language, corpora and their sentences


@dataclass(frozen=True)
class Recipe:
    origin: dict[str, Any]
    encoder: str
    model: dict[str, Any]  # TopicCausalConfig
    stages: list[Stage]
    calibration: list[str]  # corpora, of which the validation reviews are read
    class_prior: float  # the share of counterfactuals that the detector assumes by default
    screen: ScreenRecipe
    feedback: list[str] = field(default_factory=list)  # the corpora of the source of that name
    calibration_prior: float | None = None  # under which the temperature is fitted, if not `class_prior`
    refit_topics: bool = False  # after the last stage, on all written sentences
    ask_shift: float = 0.0  # is added to the log-odds that a sentence asks
    student: StudentRecipe | None = None

    @classmethod
    def named(cls, name: str) -> Self:
        stated = _with_stages(yaml.safe_load((FOLDER / f"{name}.yaml").read_text("utf-8")))
        student = StudentRecipe(**_with_stages(stated["student"])) if "student" in stated else None
        stated.update(student=student, screen=ScreenRecipe(**stated["screen"]))
        return cls(**stated)

    @property
    def labelled(self) -> list[str]:
        """The sources of every stage, the student's too."""
        stages = self.stages + (self.student.stages if self.student else [])
        return list(dict.fromkeys(name for stage in stages for name in stage.passes))

    def sources(self) -> dict[str, dict[str, Any]]:
        """The credit and the terms of all that the detector, its student or its screen is fitted on."""
        names = [*self.labelled, *self.feedback, *self.calibration, *(self.student.pool if self.student else ())]
        names += [*self.screen.unlabelled, *(name for corpora in self.screen.cutoffs_on.values() for name in corpora)]
        return terms_of([source_of(name) for name in names if name != FEEDBACK])


def source_of(name: str) -> str:
    """The name in sources.yaml of a corpus, or of a file of written asks."""
    if name.startswith(WRITTEN_ASKS):
        return "written"
    return next((family for family in ("tatoeba", "webis-cls") if family in name), name)


def terms_of(sources: list[str]) -> dict[str, dict[str, Any]]:
    known = yaml.safe_load((FOLDER / "sources.yaml").read_text("utf-8"))
    for name, named in NAMED_SETS.items():
        known[name] = {"credit": named.source.credit, "terms": named.source.terms, "commercial": False}
    return {name: known[name] for name in sources}


def _with_stages(stated: dict[str, Any]) -> dict[str, Any]:
    return stated | {"stages": [Stage(**stage) for stage in stated["stages"]]}
