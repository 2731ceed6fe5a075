"""What the commands do with a detection output. The command line and `notebook` both call these."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .errors import InputError
from .estimation.grouping import cluster_column, group_by
from .estimation.labelled_sample import read_samples
from .estimation.rates import Rates, check_rates_file, check_versus, rates_by, write_rates
from .estimation.sample import Drawn, draw_sample, refuse_to_replace, sample_design, write_sample
from .files import check_output, named_after, write_whole
from .formats.detections import UNITS, Detections, output_paths
from .formats.workbook import is_workbook
from .tables.frames import Frame
from .tables.inputs import Paths
from .wish_ranking.results import Ranking


def rates(
    file: Paths | Frame,
    *,
    by: Sequence[str] = (),
    versus: str | None = None,
    cluster: str | None = None,
    sample: Sequence[Path | Frame] = (),
    unit: str | None = None,
    output: Path | None = None,
) -> Rates:
    """The share of sentences and of documents that are counterfactual, with 95% intervals.

    Args:
        file: The output of `topic-cfd detect`, or several.
        by: Columns to group by. A column of dates takes a period, as in `"date:month"`.
        versus: A group that the others of its grouping are compared with.
        cluster: What intervals resample: a column, or `"document"`. By default an author column if there is one.
        sample: Labelled files from `topic-cfd sample`, one for each unit, for corrected rates.
        unit: `"sentence"` or `"document"`. By default both.
        output: An .xlsx, .csv or .jsonl file to write the rates to.
    """
    _check_unit(unit)
    if output:
        check_rates_file(output, [*output_paths(file), *(each for each in sample if isinstance(each, Path))])
    detections = Detections(file)
    detections.require_all_sentences()
    groupings = [group_by(detections, name) for name in by]
    if versus is not None:
        check_versus(groupings, versus)
    clusters, samples = cluster_column(detections, cluster), read_samples(detections, sample)
    if unit and samples and unit not in samples:
        raise InputError(
            f"{sample[0]} is a sample of {next(iter(samples))}s, and can't correct the rate of "
            f"{unit}s. Draw one with `topic-cfd sample --unit {unit}`."
        )
    rows = [
        rate
        for counted_unit in ([unit] if unit else UNITS)
        for grouping in [None, *groupings]
        for rate in rates_by(detections, counted_unit, grouping, clusters, samples.get(counted_unit), versus)
    ]
    if output:
        write_rates(rows, output)
    return Rates(detections.label, rows)


def sample(
    file: Paths | Frame,
    *,
    size: int = 400,
    unit: str = "sentence",
    by: str | None = None,
    seed: int = 0,
    output: Path | None = None,
) -> Drawn:
    """Draw sentences to label, stratified by probability. `output` is a new .csv or .xlsx file."""
    _check_unit(unit)
    if seed < 0:
        raise InputError(f"--seed must be 0 or more, not {seed}.")
    if output:
        check_output(output, (".csv", ".xlsx"), output_paths(file))
        refuse_to_replace(output)
    drawn = draw_sample(sample_design(Detections(file), unit, by, size), size, seed)
    if output:
        write_sample(drawn, output)
    return drawn


def wishes(
    file: Paths | Frame,
    *,
    by: Sequence[str] = (),
    rating: str | None = None,
    cluster: str | None = None,
    groups: Path | None = None,
    save_groups: Path | None = None,
    encoder: str | None = None,
    output: Path | None = None,
    sentences: Path | None = None,
) -> Ranking:
    """Group the finds by what is wished for, and rank the groups by documents.

    Args:
        file: The output of `topic-cfd detect`, or several.
        by: Each is a column to rank within, or a cross of two, as in `"category,date:month"`.
        rating: The column of ratings. By default one that is named like one.
        cluster: Whose repeated wishes count for less in intervals and marks: a column, or `"document"`. By default an
            author column if there is one.
        groups: A file of saved groups to apply. Wishes that fit none of them are marked as new.
        save_groups: A .yaml file to save the groups in: a new one, or `groups` to add the new wishes to it.
        encoder: A sentence encoder's folder, or its name on the Hub.
        output: An .xlsx, .csv or .jsonl file to write the ranking to.
        sentences: An .xlsx, .csv or .jsonl file to write every find to, with its wish.
    """
    from .reports.analysis import Analysis, asked_groupings
    from .reports.wish_workbook import write_wish_workbook
    from .wish_ranking.ranking import rank_wishes
    from .wish_ranking.wish_files import check_files, write_ranking, write_sentences

    check_files(output_paths(file), output, sentences)
    detections = Detections(file)
    ranking = rank_wishes(
        detections, by=by, rating=rating, cluster=cluster, groups=groups, save_groups=save_groups, encoder=encoder
    )
    if output and is_workbook(output):
        write_wish_workbook(Analysis(detections, ranking, asked_groupings(detections, by)), output)
    elif output:
        write_ranking(ranking, output)
    if sentences:
        write_sentences(ranking, sentences)
    return ranking


def report(file: Paths | Frame, *, output: Path | None = None, title: str | None = None, **options: Any) -> Path:
    """Write one self-contained HTML page, and give its path.

    Args:
        file: The output of `topic-cfd detect`, several of them, or a training run's folder.
        output: An .html file. By default it is named after `file`, or is report.html in the folder.
        title: The page's heading.
        **options: For a detection output, the other fields of `ReportOptions`.
    """
    # Rates alone need no templates.
    from .reports.analysis import Analysis, ReportOptions
    from .reports.detection_report import detection_report
    from .reports.training_report import training_report

    first, *others = files = output_paths(file)
    is_run = first.is_dir() and not others
    if output is None and isinstance(file, Frame):
        output = Path("report.html")
    output = output or (first / "report.html" if is_run else named_after(first, ".joined" * bool(others) + ".html"))
    check_output(output, (".html", ".htm"), files)
    if not is_run:
        settings = ReportOptions(title=title, **options)
        page = detection_report(Analysis.of(Detections(file), settings), settings)
    elif given := [name for name, value in options.items() if value and name != "wishes"]:
        raise InputError(f"--{given[0].replace('_', '-')} is for a detection output, and {first} is a folder.")
    else:
        page = training_report(first, title)
    write_whole(output, page)
    return output


def _check_unit(unit: str | None) -> None:
    if unit not in (None, *UNITS):
        raise InputError(f"--unit must be {' or '.join(UNITS)}, not {unit!r}.")
