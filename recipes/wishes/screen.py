"""Distil the wish reader's screen, and put it into the package. An interrupted build carries on.

python -m recipes.wishes.screen --data_dir DATA
"""

import argparse
import zlib
from dataclasses import replace
from itertools import islice
from pathlib import Path

from modeling_topic_cfd.hub import SCREEN_FILE
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.checkpoint import Checkpoint
from modeling_topic_cfd.inference.engines.choice import open_engine
from modeling_topic_cfd.screen.cutoffs import with_cutoffs
from modeling_topic_cfd.screen.lessons import calibrated, distil
from modeling_topic_cfd.screen.screen import Sentence
from modeling_topic_cfd.screen.stored import StoredScreen
from modeling_topic_cfd.screen.teacher import Teacher
from modeling_topic_cfd.text.language import UNDETERMINED

from .reader import ReaderRecipe, real_sentences
from .uncertain import unlabelled_sentences
from .written import SENTENCE_FILES, written_sentences

_HELD_OUT_ONE_IN = 6


def build_screen(recipe: ReaderRecipe, teacher: Teacher, data_dir: Path) -> StoredScreen:
    """The cut-off is chosen on written reviews of products that the screen has not seen, as users' products are."""
    reviews = written_sentences("reviews")
    held_out = [row["text"] for row in reviews if zlib.crc32(row["product"].encode()) % _HELD_OUT_ONE_IN == 0]
    rows = real_sentences(recipe.corpora, data_dir, recipe.stages[-1].rounds)
    rows += [row for name in SENTENCE_FILES for row in written_sentences(name)]
    for corpus, count in recipe.screen.items():
        rows += islice(unlabelled_sentences(corpus, data_dir), count)
    taught = sorted({row["text"] for row in rows} - set(held_out))
    screen = distil(teacher, [Sentence(text, UNDETERMINED) for text in taught], [], {})
    return with_cutoffs(calibrated(screen, teacher, held_out), teacher, {UNDETERMINED: held_out})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds the corpora's folders")
    parser.add_argument("--engine", default="auto")
    options = parser.parse_args()
    checkpoint = Checkpoint.open(ready.READER)
    teacher = Teacher(checkpoint, open_engine(checkpoint, options.engine, None))
    screen = build_screen(ReaderRecipe.read(), teacher, options.data_dir)
    (ready.FOLDERS[ready.READER] / SCREEN_FILE).write_bytes(replace(screen, model=None).as_bytes())


if __name__ == "__main__":
    main()
