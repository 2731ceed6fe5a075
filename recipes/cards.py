"""Write model_card.md, and each ready detector's own card, from the recipes and the results.

python -m recipes.cards
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import jinja2
from huggingface_hub import EvalResult, ModelCardData

from modeling_topic_cfd.data.named_sets import NAMED_SETS
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.origin import Origin

from .recipe import FOLDER, Recipe
from .score import RESULTS, Result
from .sentences import own_labels
from .topics import SUBJECTS
from .wishes.labelled import TRAINING_LABELS, read_reviews
from .wishes.written import SENTENCE_FILES, written_sentences

LANGUAGES = {"en": "English", "de": "German", "ja": "Japanese", "fr": "French", "pt": "Portuguese", "zh": "Chinese"}
LANGUAGES |= {"ko": "Korean", "es": "Spanish", "nl": "Dutch", "it": "Italian"}
DETECTORS = (ready.DEFAULT, ready.LARGE)


@dataclass(frozen=True)
class Shipped:
    recipe: Recipe
    origin: Origin
    config: dict[str, Any]
    results: Result

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        config = json.loads((folder / ready.SETTINGS_FILE).read_text("utf-8"))["config"]
        name = config["origin"]["detector"].removeprefix("ready:")
        return cls(Recipe.named(name), Origin(**config["origin"]), config, measured(name))

    def metadata(self) -> str:
        results = [
            EvalResult(
                task_type="text-classification",
                dataset_type=NAMED_SETS[name].source.hub_id or name,
                dataset_name=name,
                dataset_config=name.removeprefix("amcd-"),
                dataset_split="test",
                metric_type=kind,
                metric_value=scores["own_prior"][key],
            )
            for name, scores in self.results["public_sets"].items()
            for kind, key in (("matthews_correlation", "mcc"), ("f1", "f1"))
        ]
        return ModelCardData(
            model_name=f"topic-cfd {self.origin.detector}",
            detector_version=self.origin.version,
            license=self.origin.license,
            language=list(LANGUAGES),
            library_name="transformers",
            pipeline_tag="text-classification",
            base_model=self.recipe.encoder,
            tags=["topic-cfd", "counterfactual-detection"],
            eval_results=results,
        ).to_yaml()


def measured(name: str) -> Result:
    return json.loads((RESULTS / f"{name}.json").read_text("utf-8"))


def with_interval(scores: Result, key: str | None = None, sign: str = "") -> str:
    """`scores` has `key`, `key_low` and `key_high`, or else a mean or a difference with `low` and `high`."""
    names = (key, f"{key}_low", f"{key}_high") if key else ("mean" if "mean" in scores else "difference", "low", "high")
    value, low, high = (f"{round(100 * scores[name]):{sign}}".replace("-", "−") for name in names)
    return f"{value} ({low} to {high})"


def labelled_counts(recipe: Recipe, source: str) -> str:
    counts = {"sentences": len(own_labels(source)) if source in recipe.labelled else 0}
    if source in recipe.feedback:
        counts["texts with asks marked"] = len(read_reviews(TRAINING_LABELS / f"{source}.jsonl"))
    if source == "written" and recipe.feedback:
        counts["sentences with asks marked"] = sum(1 for name in SENTENCE_FILES for _ in written_sentences(name))
    return ", and ".join(f"{count:,} {unit}" for unit, count in counts.items() if count)


def templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )


def cards() -> dict[Path, str]:
    environment = templates()
    helpers = (measured, with_interval, labelled_counts)
    environment.globals |= {helper.__name__: helper for helper in helpers} | {
        "languages": LANGUAGES,
        "subjects": SUBJECTS,
    }
    shipped = {folder: Shipped.in_folder(folder) for folder in map(ready.FOLDERS.__getitem__, DETECTORS)}
    own_card, overview = map(environment.get_template, ("detector_card.md.jinja", "model_card.md.jinja"))
    written = {folder / ready.CARD_FILE: own_card.render(detector=detector) for folder, detector in shipped.items()}
    return written | {FOLDER.parent / "model_card.md": overview.render(detectors=list(shipped.values()))}


if __name__ == "__main__":
    for path, text in cards().items():
        path.write_text(text, encoding="utf-8")
