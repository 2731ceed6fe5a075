"""The commands as functions for a notebook: a path, a DataFrame or a Dataset goes in, and a DataFrame comes out.

Arguments are named after the commands' flags, and so are they in messages.
"""

import logging
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from . import analysis_folder, api
from .errors import InputError
from .formats.cell_types import typed
from .formats.records import read_records
from .formats.result_files import filled_fields
from .formats.schema import OWN_COLUMNS, added_columns, flat_record, kept_columns
from .formats.summary import SUMMARY_ATTRIBUTE
from .inference.bulk.job import BulkOptions, detect_in_bulk
from .inference.detector import Detector
from .tables.documents import Texts
from .tables.frames import Frame
from .tables.inputs import Paths
from .tables.table import quiet
from .wish_ranking.results import MISSING_SHARES, Ranking
from .wish_ranking.wish_files import WISH_FIELDS, wish_records

if TYPE_CHECKING:
    from datasets import Dataset

logger = logging.getLogger(__name__)

File: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = "Paths | pd.DataFrame | Dataset"
Names: TypeAlias = str | Sequence[str]


def detect(
    data: Data,
    *,
    text_column: Names | None = None,
    model: File | Detector | None = None,
    keep_columns: Names | None = None,
    only_counterfactuals: bool = False,
    output: File | None = None,
    progress: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Split texts into sentences and classify each, as `topic-cfd detect` does.

    Args:
        data: A pandas DataFrame or Series, a `datasets.Dataset`, or a path or several. Missing texts are skipped.
        text_column: The column with the text, or several. By default it is the obvious one.
        model: A `Detector`, or what `Detector` takes. The default is `"ready:open"`.
        keep_columns: The columns to carry over. By default all but the text.
        only_counterfactuals: Whether to leave out the other sentences. Rates need them, though.
        output: A file to write as well. An interrupted run with one carries on when it is called again.
        progress: Whether to show a progress bar.
        **options: `split`, `language`, `sheet`, `encoding` and `restart`. Unless `model` is a `Detector`, also
            `engine`, `screen`, `threshold`, `class_prior` and `device`.

    Returns:
        A row for each sentence, with the index, the other columns and the `detected_language` of its input row. `row`
            is that row's position. `attrs["summary"]` has the counts, the detector and its terms, which the other
            functions read.

    Examples:
        >>> found = detect(pd.read_csv("reviews.csv"))
        >>> found[found["label"] == "counterfactual"]
    """
    source, text_names, kept_names = _source(data), _joined(text_column), _joined(keep_columns)
    with tempfile.TemporaryDirectory() as folder:
        path = _path(output) or Path(folder, "found.jsonl")
        asked = BulkOptions(
            file=source,
            text_column=text_names,
            keep_columns="none" if isinstance(source, Frame) and not output else kept_names,
            only_counterfactuals=only_counterfactuals,
            output=path,
            progress=progress,
            **_model(model),
            **options,
        )
        summary = detect_in_bulk(asked)
        assert summary is not None
        added = added_columns(bool(summary.scored_by), bool(summary.languages))
        found = _detections(path, [*(summary.kept_columns or []), *(column.name for column in added)])
    if isinstance(source, Frame):
        with quiet():
            kept = kept_columns(Texts.open(source, text_names), kept_names, added)
        # The rows of the input itself, so that its index and types stay.
        rows, found = source.data.iloc[found["row"]], found.set_axis(source.data.index[found["row"]])
        for name, position, _ in kept:
            if position < rows.shape[1]:
                found[name] = rows.iloc[:, position].array
        summary.kept_columns = [column.name for column in kept]
        for column in added:
            found[column.name] = found.pop(column.name).array  # last, as in a file
    found.attrs[SUMMARY_ATTRIBUTE] = summary.as_json()
    return found


def wishes(found: Data, *, by: Names = (), output: File | None = None, **options: Any) -> pd.DataFrame:
    """Group the finds by what is wished for, and rank the groups, as `topic-cfd wishes` does.

    Args:
        found: What `detect` returned, or a file that it wrote.
        by: Columns to rank within as well. `"date:month"` takes periods, and `"category,date:month"` crosses two.
        output: An .xlsx, .csv or .jsonl file to write as well.
        **options: `rating`, `cluster`, `groups`, `save_groups`, `encoder` and `sentences`.

    Returns:
        A row for each wish, and then one for each wish in each group of `by`. `rows` has the input's positions.
            `attrs["notes"]` says how to read the figures.
    """
    return _ranking(api.wishes(_source(found), by=_names(by), output=_path(output), **_with_paths(options)))


def rates(
    found: Data,
    *,
    by: Names = (),
    versus: object = None,
    unit: str | None = None,
    cluster: str | None = None,
    sample: "Data | Sequence[pd.DataFrame]" = (),
    output: File | None = None,
) -> pd.DataFrame:
    """The share of sentences and of documents that are counterfactual, with 95% intervals, as `topic-cfd rates` gives.

    Args:
        found: What `detect` returned, or a file that it wrote.
        by: Columns to group by. A column of dates takes a period, as in `"date:month"`.
        versus: A group of `by`. Each other group then gets its `difference` from this one, with an interval.
        unit: `"sentence"` or `"document"`. By default both.
        cluster: What intervals treat as independent: a column, or `"document"`. By default an author column.
        sample: What `sample` returned or wrote, with its labels filled in, or one for each unit. It adds the
            `corrected` rate, and the detector's `precision` and `recall`.
        output: An .xlsx, .csv or .jsonl file to write as well.

    Returns:
        A row for each unit and group.
    """
    result = api.rates(
        _source(found),
        by=_names(by),
        versus=None if versus is None else str(versus),
        unit=unit,
        cluster=cluster,
        sample=_samples(sample),
        output=_path(output),
    )
    records = list(map(vars, result.rows))
    return pd.DataFrame(records, columns=filled_fields(list(records[0]), records, always=["by"]))


def sample(
    found: Data,
    *,
    size: int = 400,
    unit: str = "sentence",
    by: str | None = None,
    seed: int = 0,
    output: File | None = None,
) -> pd.DataFrame:
    """Draw sentences to label, as `topic-cfd sample` does. Fill the column `label`, and give the result to `rates`.

    Args:
        found: What `detect` returned, or a file that it wrote.
        size: How many sentences or documents to draw.
        unit: Whose rate is to be corrected: `"sentence"` or `"document"`.
        by: A column whose groups are drawn from equally, or `"none"`. By default the detected languages, if there are
            several and the input has no column of languages.
        seed: The seed of the draw.
        output: A new .xlsx or .csv file to write as well.
    """
    drawn = api.sample(_source(found), size=size, unit=unit, by=by, seed=seed, output=_path(output))
    return pd.DataFrame(drawn.lines, columns=drawn.header)


def report(found: Data, output: File | None = None, *, by: Names = (), show: Names = (), **options: Any) -> Path:
    """Write one self-contained HTML page, as `topic-cfd report` does, and give its path.

    Args:
        found: What `detect` returned, a file that it wrote, or a training run's folder.
        output: An .html file. By default it is named after `found`, or is report.html.
        by: Columns to compare, as for `wishes`. By default they are chosen from the input's.
        show: Other columns to show beside the sentences.
        **options: `title`, `wishes`, `rating`, `groups`, `encoder`, `cluster`, `sample`, `max_rows`, `refit_topics`,
            `num_topics` and `model`.
    """
    options = _with_paths(options) | {"sample": _samples(options.get("sample", ()))}
    return api.report(_source(found), output=_path(output), by=_names(by), show=_names(show), **options)


def analyze(
    data: Data,
    output: File | None = None,
    *,
    by: Names = (),
    show: Names = (),
    text_column: Names | None = None,
    model: File | Detector | None = None,
    progress: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Detect, rank, and write a folder with a report and a workbook, as `topic-cfd analyze` does.

    Texts that an earlier call scored into the same folder are not scored again.

    Args:
        data: As for `detect`.
        output: The folder. By default it is named after the first file. A DataFrame needs one.
        by: Columns to compare, as for `wishes`. By default they are chosen from the input's.
        show: Other columns to show beside the sentences.
        text_column: As for `detect`.
        model: As for `detect`.
        progress: Whether to show a progress bar.
        **options: `title`, `rating`, `cluster`, `groups`, `save_groups` and `encoder`, and those of `detect` but
            `restart`.

    Returns:
        The ranking, as from `wishes`.
    """
    asked = {"by": _names(by), "show": _names(show), "text_column": _joined(text_column), **_model(model)}
    done = analysis_folder.analyze(
        _source(data), output=_path(output), progress=progress, **asked, **_with_paths(options)
    )
    assert done is not None
    return _ranking(done.ranking)


def _source(data: Data) -> Paths | Frame:
    if isinstance(data, pd.Series):
        return Frame(data.to_frame("text" if data.name is None else data.name), "the Series")
    if isinstance(data, pd.DataFrame):
        return Frame(data)
    if hasattr(data, "to_pandas"):
        return Frame(data.to_pandas(), f"the {type(data).__name__}")
    if isinstance(data, str | os.PathLike):
        return data
    if isinstance(data, Sequence) and data and all(isinstance(path, str | os.PathLike) for path in data):
        return data
    hint = ' Choose a split, as in data["train"].' if isinstance(data, Mapping) and hasattr(data, "num_rows") else ""
    raise InputError(f"Give a path, a pandas DataFrame or a Dataset, not a {type(data).__name__}.{hint}")


def _samples(given: Any) -> list[Path | Frame]:
    sources = map(_source, given if isinstance(given, list | tuple) else [given])
    return [Frame(each.data, "the sample") if isinstance(each, Frame) else Path(str(each)) for each in sources]


def _model(model: File | Detector | None) -> dict[str, Any]:
    return {"detector": model} if isinstance(model, Detector) else {"model": model and os.fspath(model)}


def _path(file: File | None) -> Path | None:
    return None if file is None else Path(file).expanduser()


def _with_paths(options: dict[str, Any]) -> dict[str, Any]:
    return options | {name: _path(options[name]) for name in ("groups", "save_groups", "sentences") if name in options}


def _names(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def _joined(names: Names | None) -> str | None:
    return None if names is None else ",".join(map(str, names) if isinstance(names, list | tuple) else [str(names)])


def _detections(path: Path, kept: Iterable[str]) -> pd.DataFrame:
    cells: dict[str, list[Any]] = defaultdict(list)
    for _, record in read_records(path):
        for name, cell in flat_record(record).items():
            cells[name].append(cell)
    own = {
        name: _own_column(cells[name], kind, may_be_missing=name not in ("row", "start", "end"))
        for name, kind in OWN_COLUMNS.items()
        if name in cells or not cells.get("row")
    }
    return pd.DataFrame(own | {name: typed(cells[name]) for name in kept})


def _own_column(cells: list[Any], kind: type, may_be_missing: bool) -> pd.Series:
    column = pd.Series([None if cell in (None, "") else kind(cell) for cell in cells])
    return column if kind is str else column.astype("Int64" if kind is int and may_be_missing else kind)


def _ranking(ranking: Ranking) -> pd.DataFrame:
    frame = pd.DataFrame(list(wish_records(ranking)), columns=WISH_FIELDS).astype({"rank": "Int64"})
    frame.attrs["notes"] = ranking.notes
    for note in ranking.notes:
        if note.startswith(MISSING_SHARES):
            logger.warning(note)
    return frame
