"""Distil a ready detector's screen by its recipe, and put it into the package. An interrupted build carries on.

python -m recipes.screen open --data_dir DATA
"""

import argparse
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import chain, islice
from pathlib import Path

from modeling_topic_cfd.hub import SCREEN_FILE
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.checkpoint import Checkpoint
from modeling_topic_cfd.inference.engines.choice import open_engine
from modeling_topic_cfd.screen.cutoffs import Measurement, with_cutoffs
from modeling_topic_cfd.screen.lessons import calibrated, distil
from modeling_topic_cfd.screen.screen import Sentence
from modeling_topic_cfd.screen.stored import StoredScreen
from modeling_topic_cfd.screen.teacher import Teacher
from modeling_topic_cfd.text.sentences import split_sentences

from .recipe import FOLDER, Recipe, calibration_set, ordinary_reviews, own_labels
from .review_labels import unlabelled_reviews, with_text
from .score import run_by, save_result


def build_screen(recipe: Recipe, teacher: Teacher, data_dir: Path, held_out: set[str]) -> StoredScreen:
    lessons, pool = labelled_sentences(recipe, data_dir), []
    if recipe.screen.written_reviews:
        lessons += written_reviews()
    for corpus, at_random in recipe.screen.unlabelled.items():
        texts = islice(sentences_of(corpus, data_dir), recipe.screen.most_read)
        sentences = [Sentence(text, language_of(corpus)) for text in texts if text not in held_out]
        lessons += sentences[:at_random]
        pool += sentences[at_random:]
    taught = [lesson for lesson in lessons if lesson.language in recipe.screen.cutoffs_on]
    screen = distil(teacher, taught, pool, recipe.screen.suspects)
    return calibrated(screen, teacher, [text for text in calibration_set(recipe, data_dir)["text"] if text in held_out])


def labelled_sentences(recipe: Recipe, data_dir: Path) -> list[Sentence]:
    """The project's own. The screen learns the detector's answers to them, and not their labels."""
    sources = dict.fromkeys(name for stage in recipe.stages for name in stage.passes)
    rows = [row for name in sources for row in own_labels(name)]
    in_corpora = with_text([row for row in rows if "corpus" in row], data_dir)
    written = [Sentence(row["text"], row["language"]) for row in rows if "corpus" not in row]
    return written + [Sentence(row["text"], language_of(row["corpus"])) for row in in_corpora]


def written_reviews() -> list[Sentence]:
    files = sorted((FOLDER / "written_reviews").glob("*.txt"))
    reviews = [(review, file.stem) for file in files for review in file.read_text("utf-8").splitlines()]
    return [
        Sentence(review[start:end], language) for review, language in reviews for start, end in split_sentences(review)
    ]


def sentences_of(corpus: str, data_dir: Path) -> Iterator[str]:
    """In an order that is as good as random, and from no review of the benchmark."""
    benchmark = (rows for split in ("validation", "test") for rows in ordinary_reviews(split).values())
    reviews = unlabelled_reviews(corpus, data_dir, {row["hash"] for row in chain.from_iterable(benchmark)})
    return (review[start:end] for review in reviews for start, end in split_sentences(review))


def language_of(corpus: str) -> str:
    """Of "en-clothing", "tatoeba-de" or "tatoeba-de:en"."""
    return [part for part in corpus.replace(":", "-").split("-") if len(part) == 2][-1]


def validation_sentences(recipe: Recipe, data_dir: Path) -> dict[str, list[str]]:
    """The benchmark's validation reviews have too few finds for a cut-off, so other reviews are added."""
    labels = ordinary_reviews("validation")
    return {
        language: [row["text"] for row in with_text(labels[language], data_dir)]
        + [text for corpus, count in corpora.items() for text in islice(sentences_of(corpus, data_dir), count)]
        for language, corpora in recipe.screen.cutoffs_on.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="a recipe in this folder, without its ending")
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds reviews/")
    parser.add_argument("--engine", default="auto")
    options = parser.parse_args()
    recipe = Recipe.named(options.name)
    checkpoint = Checkpoint.open(recipe.origin["detector"])
    teacher = Teacher(checkpoint, open_engine(checkpoint, options.engine, None))
    validation = validation_sentences(recipe, options.data_dir)
    screen = build_screen(recipe, teacher, options.data_dir, set(chain.from_iterable(validation.values())))
    screen = with_cutoffs(screen, teacher, validation)
    (ready.FOLDERS[recipe.origin["detector"]] / SCREEN_FILE).write_bytes(replace(screen, model=None).as_bytes())
    measured = {code: asdict(Measurement.of(screen, teacher, validation[code], code)) for code in screen.cutoffs}
    save_result(
        f"{options.name}-screen",
        {"run": run_by(teacher.engine.name), "cutoffs": screen.cutoffs, "validation": measured},
    )


if __name__ == "__main__":
    main()
