"""Distil a ready detector's screen by its recipe, and put it into the package. An interrupted build carries on.

python -m recipes.screen open --data_dir DATA
"""

import zlib
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from modeling_topic_cfd.hub import SCREEN_FILE
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.screen.cutoffs import HIGHEST_CUTOFF, with_cutoffs
from modeling_topic_cfd.screen.lessons import calibrated, distil
from modeling_topic_cfd.screen.screen import Sentence
from modeling_topic_cfd.screen.stored import FAMILIAR, StoredScreen
from modeling_topic_cfd.text.language import UNDETERMINED

from .answers import Tutor
from .build import SHIPPED, recipe_options
from .corpora import language_of, unlabelled_sentences
from .recipe import Recipe
from .review_labels import with_text
from .sentences import calibration_set, labelled_sentences, ordinary_reviews
from .student import first_student, lessons

_HELD_OUT_ONE_IN = 10


def screen_before_student(recipe: Recipe, tutor: Tutor, texts: list[str], data_dir: Path) -> StoredScreen:
    """It learns the student's lessons. One cut-off serves all their languages, as short texts have no sure one."""
    taught: list[Sentence] = []
    held_out: list[str] = []
    for text in texts:
        if zlib.crc32(text.encode()) % _HELD_OUT_ONE_IN:
            taught.append(Sentence(text, UNDETERMINED))
        else:
            held_out.append(text)
    screen = calibrated(distil(tutor, taught, [], {}), tutor, calibration_set(recipe, data_dir)["text"][:])
    finds = [text for text, log_odds in zip(held_out, tutor.log_odds(held_out), strict=True) if log_odds > 0]
    scores = screen.probabilities(tutor.engine.tokenize(finds), UNDETERMINED, recipe.model["max_input_length"])
    languages = [*recipe.origin["languages"], UNDETERMINED]
    familiar = {FAMILIAR + language: screen.tensors[FAMILIAR + UNDETERMINED].copy() for language in languages}
    cutoff = min(HIGHEST_CUTOFF, float(np.quantile(scores, 1 - recipe.screen.finds_kept)))
    return replace(screen, tensors=screen.tensors | familiar, cutoffs=dict.fromkeys(languages, cutoff))


def screen_before_encoder(recipe: Recipe, tutor: Tutor, data_dir: Path) -> StoredScreen:
    """Each language's cut-off is chosen on its validation reviews, and others since those have too few finds."""

    def texts_of(corpus: str, count: int | None) -> list[str]:
        return [row["text"] for row in islice(unlabelled_sentences(corpus, data_dir), count)]

    validation = {
        language: [row["text"] for row in with_text(ordinary_reviews("validation")[language], data_dir)]
        + [text for corpus, count in corpora.items() for text in texts_of(corpus, count)]
        for language, corpora in recipe.screen.cutoffs_on.items()
    }
    held_out, pool = set(chain.from_iterable(validation.values())), []
    rows = labelled_sentences(recipe, data_dir)
    taught = [Sentence(row["text"], row["language"]) for row in rows]
    for corpus, at_random in recipe.screen.unlabelled.items():
        texts = texts_of(corpus, recipe.screen.most_read)
        sentences = [Sentence(text, language_of(corpus)) for text in texts if text not in held_out]
        taught += sentences[:at_random]
        pool += sentences[at_random:]
    screen = distil(tutor, [one for one in taught if one.language in validation], pool, recipe.screen.suspects)
    screen = calibrated(screen, tutor, [text for text in calibration_set(recipe, data_dir)["text"] if text in held_out])
    return with_cutoffs(screen, tutor, validation)


def main() -> None:
    recipe, data_dir, output_dir = recipe_options(__doc__)
    tutor = Tutor.open(output_dir / SHIPPED)
    if recipe.student:
        first = Tutor.open(first_student(recipe, data_dir, output_dir / ready.STUDENT))
        screen = screen_before_student(recipe, tutor, lessons(recipe, first, data_dir), data_dir)
    else:
        screen = screen_before_encoder(recipe, tutor, data_dir)
    (ready.FOLDERS[recipe.origin["detector"]] / SCREEN_FILE).write_bytes(replace(screen, model=None).as_bytes())


if __name__ == "__main__":
    main()
