"""`screen`: a screen for a user's own checkpoint, from their unlabelled texts."""

import heapq
import logging
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from ..errors import InputError, counted
from ..hub import SCREEN_FILE
from ..inference.checkpoint import Checkpoint
from ..inference.engines.base import tokenizable
from ..inference.engines.choice import open_engine
from ..options import ScreenOptions
from ..outputs.keeping import write_whole
from ..screen.cutoffs import LEAST_FINDS, Measurement, with_cutoffs
from ..screen.lessons import calibrated, distil
from ..screen.screen import Sentence, by_language, document_seed
from ..screen.teacher import Teacher
from ..tables.documents import Texts
from ..text.language import UNDETERMINED, identify_language, language_code, language_name
from ..text.markup import cleaned
from ..text.sentences import is_blank, split_sentences

logger = logging.getLogger(__name__)

_MOST_DOCUMENTS = 100_000
_HELD_OUT = 1 / 5  # of the sentences that are scored: once for the cut-offs, and once more for the measurement


def screen(options: ScreenOptions) -> dict[str, Measurement]:
    """Gives what the screen does in each language that it reads."""
    texts = Texts.open(options.data, options.text_column, options.encoding, options.sheet, options.header_row)
    folder, budget = Path(options.model).expanduser(), options.sentences
    if not folder.is_dir():
        raise InputError(
            f"{folder} is not a folder, and a screen is saved beside its model. Get one with "
            f"`topic-cfd export --model {folder} --output DIR`."
        )
    documents = _random_documents(texts, options.language and language_code(options.language))
    checkpoint = Checkpoint.open(folder).alone("screened")
    teacher = Teacher(checkpoint, open_engine(checkpoint, options.engine, options.device))
    size = int(_HELD_OUT * min(budget, sum(map(len, documents))))
    unused = iter(documents)
    for_cutoffs, for_measuring = (by_language(_take(unused, size)) for _ in range(2))
    finds = {code: int((teacher.log_odds(held_out) > 0).sum()) for code, held_out in for_cutoffs.items()}
    if (most := max(finds.values(), default=0)) < LEAST_FINDS:
        raise InputError(
            f"The model finds {counted(most, 'counterfactual')} of one language in {counted(size, 'held-out sentence')}"
            f", and a cut-off needs {LEAST_FINDS}. Give more texts, raise --sentences, or name their --language."
        )
    usable = {code for code, count in finds.items() if count >= LEAST_FINDS and code in for_measuring}
    if others := [language_name(code) for code in finds if code not in usable]:
        logger.warning(f"These languages have too few finds, and will go to the encoder: {', '.join(others)}.")

    # A stock phrase that is also among the lessons would flatter the measurement.
    held_out = {text for part in (for_cutoffs, for_measuring) for alike in part.values() for text in alike}
    pool = [one for document in unused for one in document if one.language in usable and one.text not in held_out]
    if not pool:
        raise InputError(f"{texts.table.name} has too few different sentences to learn from. Give more texts.")
    first = (budget - 2 * size) // 2
    stored = distil(teacher, pool[:first], pool[first:], dict.fromkeys(usable, first // len(usable)))
    stored = calibrated(stored, teacher, [text for code in sorted(usable) for text in for_cutoffs[code]])
    stored = with_cutoffs(stored, teacher, for_cutoffs)
    measured = {code: Measurement.of(stored, teacher, for_measuring[code], code) for code in stored.cutoffs}
    write_whole(folder / SCREEN_FILE, stored.as_bytes())
    return measured


def _random_documents(texts: Texts, language: str | None) -> list[list[Sentence]]:
    """Each row's sentences. The order is by hash, so it is the same in every run."""
    rows = ("\n\n".join(one.text for one in row) for _, row in groupby(texts.documents(is_blank), lambda one: one.row))
    documents = []
    for text in dict.fromkeys(map(tokenizable, heapq.nsmallest(_MOST_DOCUMENTS, rows, key=document_seed))):
        if (code := language or identify_language(text)) != UNDETERMINED:
            documents.append([Sentence(cleaned(text[start:end]), code) for start, end in split_sentences(text)])
    return documents


def _take(documents: Iterator[list[Sentence]], size: int) -> Iterable[Sentence]:
    """Whole documents, so that none is both learned and held out."""
    taken: list[Sentence] = []
    while len(taken) < size and (document := next(documents, None)) is not None:
        taken += document
    return taken
