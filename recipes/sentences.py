"""The labelled sentences that a recipe names."""

from pathlib import Path

import datasets
import numpy as np

from modeling_topic_cfd.data.corpus import DataArguments, load_corpus
from modeling_topic_cfd.data.labels import NO_LABEL
from modeling_topic_cfd.data.named_sets import NAMED_SETS
from modeling_topic_cfd.training.training_set import SourcePriors

from .corpora import language_of
from .recipe import FEEDBACK, FOLDER, OWN_TEST_DATA, REFERENCE_PRIOR, WRITTEN_ASKS, Recipe, Stage
from .review_labels import Sentence, read_labels, with_text
from .thinning import passes_over
from .wishes import labelled
from .wishes.written import written_sentences

_NUMBER, _TEXT = datasets.Value("int64"), datasets.Value("string")
_ASK = {"start": _NUMBER, "end": _NUMBER, "kind": _TEXT, "form": _TEXT}
_COLUMNS = datasets.Features(
    text=_TEXT,
    label=_NUMBER,
    antecedent=datasets.List(_NUMBER),
    consequent=datasets.List(_NUMBER),
    asks=datasets.List(_ASK),
    fault=_NUMBER,
    logit_offsets=datasets.List(datasets.Value("float64")),
)
_UNSTATED = {"logit_offsets": [0.0, 0.0], "fault": NO_LABEL}
_LAST_RANDOM_ROUND = 1  # of the labels of asks


def own_labels(source: str) -> list[Sentence]:
    """Written sentences come with their text. Labels of other people's text do not."""
    files = sorted((FOLDER / "labels" / source).glob("*.csv"))
    files += [FOLDER / "model_labelled.csv"] if source == "written" else []
    rows: list[Sentence] = [
        {"round": 1, "subject": None, "language": path.stem} | row for path in files for row in read_labels(path)
    ]
    return [row | {"language": language_of(row["corpus"])} if "corpus" in row else row for row in rows]


def sentences_of(source: str, recipe: Recipe, data_dir: Path) -> list[Sentence]:
    """With their text. A public set has none here."""
    if source == FEEDBACK:
        files = (labelled.TRAINING_LABELS / f"{corpus}.jsonl" for corpus in recipe.feedback)
        reviews = [one for file in files for one in labelled.read_reviews(file)]
        return [
            sentence | {"round": review["round"], "language": language_of(review["corpus"])}
            for review in labelled.with_text(reviews, data_dir)
            for sentence in labelled.labelled_sentences(review)
        ]
    if source.startswith(WRITTEN_ASKS):
        return [row | {"round": 1} for row in written_sentences(source.removeprefix(WRITTEN_ASKS))]
    rows = own_labels(source)
    return with_text(rows, data_dir) if rows and "corpus" in rows[0] else rows


def labelled_sentences(recipe: Recipe, data_dir: Path) -> list[Sentence]:
    return [row for source in recipe.labelled for row in sentences_of(source, recipe, data_dir)]


def ordinary_reviews(split: str) -> dict[str, list[Sentence]]:
    """The benchmark's labels, by language."""
    files = sorted(OWN_TEST_DATA.glob("ordinary_reviews/*.csv"))
    labels = {path.stem: [row for row in read_labels(path) if row["split"] == split] for path in files}
    return {language: rows for language, rows in labels.items() if rows}


def calibration_set(recipe: Recipe, data_dir: Path) -> datasets.Dataset:
    labels = [row for rows in ordinary_reviews("validation").values() for row in rows]
    allowed = [row for row in labels if any(source in row["corpus"] for source in recipe.calibration)]
    return as_dataset(with_text(allowed, data_dir))


def training_set(recipe: Recipe, stage: Stage, data_dir: Path, seed: int = 0) -> datasets.Dataset:
    public = _public_sets([name for name in stage.passes if name in NAMED_SETS], data_dir)
    parts = []
    for name, passes in stage.passes.items():
        rows = [row for row in sentences_of(name, recipe, data_dir) for _ in range(stage.repeats(row))]
        if stage.plain_without_asks and name.startswith(WRITTEN_ASKS):
            rows = [row if row["asks"] else row | {"label": 0} for row in rows]
        if name == FEEDBACK:  # Most sentences that were drawn at random are plain.
            parts.append(
                passes_over(as_dataset([row for row in rows if row["round"] <= _LAST_RANDOM_ROUND]), passes, seed)
            )
            parts.append(as_dataset([row for row in rows if row["round"] > _LAST_RANDOM_ROUND]).repeat(passes))
        else:
            source = public.get(name) or as_dataset(rows)
            parts.append(passes_over(source, passes) if stage.thin else source.repeat(passes))
    return datasets.concatenate_datasets(parts)


def as_dataset(sentences: list[Sentence]) -> datasets.Dataset:
    columns = {name: [row.get(name, _UNSTATED.get(name)) for row in sentences] for name in _COLUMNS}
    columns["asks"] = [asks and [{name: ask[name] for name in _ASK} for ask in asks] for asks in columns["asks"]]
    return datasets.Dataset.from_dict(columns, _COLUMNS)


def _public_sets(names: list[str], data_dir: Path) -> dict[str, datasets.Dataset]:
    """Without the sentences of any validation or test split, and with offsets that take out each set's class shares."""
    if not names:
        return {}
    arguments = DataArguments(dataset_name=",".join(names), data_dir=str(data_dir))
    rows = load_corpus(arguments, ["train", "validation"]).splits["train"]
    offsets = SourcePriors(rows, rows["label"][:], REFERENCE_PRIOR, 2).offsets(rows)
    whole = as_dataset(rows.add_column("logit_offsets", offsets.tolist()).to_list())
    source = np.array(rows["source"][:])
    return {name: whole.select(np.flatnonzero(source == name)) for name in names}
