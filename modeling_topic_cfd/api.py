"""The commands as functions: a path, a DataFrame or a Dataset goes in, and a DataFrame comes out.

Their arguments come from `options.py`, and so do their docstrings, apart from what they return.
"""

import logging
from pathlib import Path

import pandas as pd

from .commands.analyze import analyze as run_analyze
from .commands.detect import detect as run_detect
from .commands.rates import rates as run_rates
from .commands.report import report as run_report
from .commands.sample import sample as run_sample
from .commands.wishes import wishes as run_wishes
from .detections.frames import FrameBuilder
from .keywords import takes
from .options import AnalyzeOptions, DetectOptions, RatesOptions, ReportOptions, SampleOptions, WishesOptions
from .outputs.results import filled_fields
from .wish_ranking.ranking import Ranking
from .wish_ranking.results import MISSING_SHARES
from .wish_ranking.wish_files import SENTENCE_FIELDS, sentence_records, wish_fields, wish_records

logger = logging.getLogger(__name__)


@takes(DetectOptions)
def detect(options: DetectOptions) -> pd.DataFrame:
    """A row for each sentence, with the index, the other columns and the `detected_language` of its input row. `row`
    is that row's position. Missing texts are skipped. `attrs["summary"]` has the counts, the detector and its
    terms, which the other functions read.
    """
    builder = FrameBuilder(options.data)
    detected = run_detect(options, on_records=builder.add)
    assert detected is not None
    return builder.frame(*detected, options.output)


@takes(WishesOptions)
def wishes(options: WishesOptions) -> pd.DataFrame:
    """A row for each wish, and then one for each wish in each group of `by`. `rows` has the input's positions.
    `attrs["notes"]` says how to read the figures.
    """
    return _ranking(run_wishes(options))


@takes(WishesOptions)
def asks(options: WishesOptions) -> pd.DataFrame:
    """A row for each wanted thing, in the order of the input: its words (`clause`), their offsets in the text, its
    `form`, its `sentence`, and the `name`, `kind` and `rank` of its wish.
    """
    frame = pd.DataFrame(list(sentence_records(run_wishes(options))), columns=SENTENCE_FIELDS)
    return frame.astype({"rank": "Int64"}).sort_values(["row", "clause_start"], ignore_index=True)


@takes(RatesOptions)
def rates(options: RatesOptions) -> pd.DataFrame:
    """A row for each unit and group. A sample adds the `corrected` rate, `precision` and `recall`."""
    records = list(map(vars, run_rates(options).rows))
    return pd.DataFrame(records, columns=filled_fields(list(records[0]), records, always=["by"]))


@takes(SampleOptions)
def sample(options: SampleOptions) -> pd.DataFrame:
    """A row for each sentence. Fill its column `label`, and give it to `rates` as `sample`."""
    drawn = run_sample(options)
    return pd.DataFrame(drawn.lines, columns=drawn.header)


@takes(ReportOptions)
def report(options: ReportOptions) -> Path:
    """The page's path."""
    return run_report(options)


@takes(AnalyzeOptions)
def analyze(options: AnalyzeOptions) -> pd.DataFrame:
    """The ranking, as from `wishes`."""
    done = run_analyze(options)
    assert done is not None
    return _ranking(done.ranking)


def _ranking(ranking: Ranking) -> pd.DataFrame:
    frame = pd.DataFrame(list(wish_records(ranking)), columns=wish_fields(ranking)).astype({"rank": "Int64"})
    frame.attrs["notes"] = [*ranking.cautions, *ranking.notes]
    for note in [*ranking.cautions, *(note for note in ranking.notes if note.startswith(MISSING_SHARES))]:
        logger.warning(note)
    return frame
