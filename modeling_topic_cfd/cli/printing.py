"""What each command prints. A function here, listed in `COMMANDS`, is a command with the flags of its options."""

import logging
import shlex
from collections.abc import Callable
from typing import Any

from attrs import evolve

from .. import options as asked
from ..errors import CollapseError, InputError, counted
from ..files import named_after
from .console import show

logger = logging.getLogger(__name__)


def analyze(options: asked.AnalyzeOptions) -> None:
    from ..commands.analyze import TO_SHARE, analyze
    from ..model.asks import PRODUCT
    from ..reports.analysis import TOP
    from .wish_table import versus_table, wish_table

    if done := analyze(options):
        if top := done.ranking.of_kind(PRODUCT)[:TOP]:
            show(wish_table(top, done.ranking))
        if options.versus and done.ranking.versus:
            show("", versus_table(done.ranking.versus, TOP))
        for caution in done.ranking.cautions:
            logger.warning(caution)
        logger.info(f"Wrote {done.report} and {done.workbook}.")
        logger.info(f"The folder to pass on is {done.report.with_name(TO_SHARE)}. It has these two and no data.")


def detect(options: asked.DetectOptions) -> None:
    from ..commands.detect import detect

    if (done := detect(options)) and options.output:
        logger.info(f"{done.summary.findings} Wrote {counted(done.summary.rows_written, 'row')} to {options.output}.")


def wishes(options: asked.WishesOptions) -> None:
    from ..commands.wishes import wishes
    from .wish_table import as_text

    ranking = wishes(options)
    for path in filter(None, (options.output, options.sentences, options.save_groups)):
        logger.info(f"Wrote {path}.")
    for caution in ranking.cautions:
        logger.warning(caution)
    if options.output:
        logger.info("\n".join(ranking.notes))
    else:
        show(as_text(ranking, options.top, bool(options.versus)), "", *ranking.notes)


def rates(options: asked.RatesOptions) -> None:
    from ..commands.rates import rates
    from .rate_table import as_text

    found = rates(options)
    if options.output:
        logger.info("\n".join([f"Wrote {options.output}.", *found.notes]))
    else:
        show(as_text(found.rows, found.label), "", *found.notes)


def sample(options: asked.SampleOptions) -> None:
    from ..commands.sample import sample
    from ..detections.reading import output_paths

    files = output_paths(options.found)
    output = options.output or named_after(files[0], ".sample.csv")
    drawn = sample(evolve(options, output=output))
    whole = f" of {counted(drawn.units, 'document')}" if options.unit == "document" else ""
    grouping = ["--by", drawn.by] if drawn.by else []
    command = ["topic-cfd", "rates", *map(str, files), "--sample", str(output), *grouping]
    logger.info(
        f"Wrote {counted(len(drawn.lines), 'sentence')}{whole} to {output}. Fill the column 'label' from the top, "
        f"with 1 for {drawn.label} and 0 otherwise. The manual's labelling guide "
        f"(docs/labelling-guide.md) says what counts. Then run:\n  {shlex.join(command)}"
    )


def report(options: asked.ReportOptions) -> None:
    from ..commands.report import report

    logger.info(f"Wrote {report(options)}.")


def explain(options: asked.ExplainOptions) -> None:
    from ..commands.explain import explain

    explanation = explain(options)
    if options.output:
        logger.info(f"Wrote {options.output}.")
    else:
        show(str(explanation))


def experiment(options: asked.ExperimentOptions) -> None:
    from ..commands.experiment import experiment

    plan, output, failed, collapsed = experiment(options)
    if options.list:
        show(*(cell.name for cell in plan.wanted))
        return
    show((output / "results.md").read_text("utf-8"))
    logger.info(f"The tables are results.md, results.csv and results.json in {output}.")
    if failed:
        raise InputError(f"{len(failed)} of {len(plan.wanted)} runs failed. Mend the cause and run the command again.")
    if collapsed:
        raise CollapseError(f"{len(collapsed)} of {len(plan.wanted)} runs collapsed to one class. See their logs.")


def screen(options: asked.ScreenOptions) -> None:
    from ..commands.screen import screen

    show(*(measured.in_words(language) for language, measured in screen(options).items()))
    logger.info(f"Saved the screen in {options.model}.")


def export(options: asked.ExportOptions) -> None:
    from ..commands.export import export

    logger.info(f"Wrote the {'ONNX model' if options.format == 'onnx' else 'checkpoint'} to {export(options)}.")


def download(options: asked.DownloadOptions) -> None:
    from ..commands.download import download

    logger.info(f"The models are ready in {download(options)}. The variable HF_HOME names that folder.")


COMMANDS: list[Callable[[Any], None]] = [analyze, detect, wishes, rates, sample, report]
COMMANDS += [download, explain, experiment, screen, export]
