"""Every option of every command, with its type, default and help. The flags and the keywords are made from these.

A converter's parameter is what a caller may give, and the field's type is what the command gets.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from attrs import Attribute, field, fields, frozen
from attrs.converters import optional

from .errors import InputError
from .model.label_prior import Prior
from .tables.frames import Frame
from .tables.inputs import Paths

if TYPE_CHECKING:
    import pandas as pd
    from datasets import Dataset

    from .inference.detector import Detector

File: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = "Paths | pd.DataFrame | Dataset"
Unit = Literal["sentence", "document"]


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def shared(options: Any, base: type) -> dict[str, Any]:
    """The values that `options` has from a base class, for another command with that base."""
    return {option.name: getattr(options, option.name) for option in fields(base)}


def _flag(help: str, metavar: str | None = None, **more: Any) -> dict[str, Any]:
    """`more` goes to argparse, apart from `only`: the one caller that has this option."""
    return {"help": help, "metavar": metavar, **more}


def _within(least: int, most: int | None = None) -> Callable[[Any, Attribute, int | None], None]:
    def check(_: Any, option: Attribute, value: int | None) -> None:
        if value is not None and not least <= value <= (most or value):
            allowed = f"from {least} to {most}" if most else f"{least} or more"
            raise InputError(f"{flag_of(option.name)} must be {allowed}, not {value}.")

    return check


def _path(file: File | None) -> Path | None:
    return None if file is None else Path(file).expanduser()


def _file_or_standard_output(file: File | None) -> Path | None:
    return None if file == "-" else _path(file)


def _name(model: File | None) -> str | None:
    return None if model is None else os.fspath(model)


def _model(model: "File | Detector | None") -> "str | Detector | None":
    return model if hasattr(model, "detect") else _name(model)  # type: ignore[return-value]


def _names(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """A DataFrame's columns may be named by numbers."""
    is_one = isinstance(names, str) or not isinstance(names, Iterable | None)
    return (str(names),) if is_one else tuple(map(str, () if names is None else names))


def _group(value: object) -> str | None:
    return None if value is None else str(value)


def _groups(groups: "File | Mapping[str, Any] | None") -> Path | Mapping[str, Any] | None:
    return groups if isinstance(groups, Mapping) else _path(groups)


def _source(data: Data) -> Paths | Frame:
    is_list = isinstance(data, Sequence) and all(isinstance(path, str | os.PathLike) for path in data)
    if is_list or isinstance(data, os.PathLike | Frame):
        return data
    if frame := Frame.of(data):
        return frame
    hint = ' Choose a split, as in data["train"].' if isinstance(data, Mapping) and hasattr(data, "num_rows") else ""
    raise InputError(f"Give a path, a pandas DataFrame or a Dataset, not a {type(data).__name__}.{hint}")


def _samples(given: "Data | Sequence[pd.DataFrame]") -> list[Path | Frame]:
    sources = map(_source, given if isinstance(given, list | tuple) else [given])
    return [Frame(one.data, "the sample") if isinstance(one, Frame) else Path(str(one)).expanduser() for one in sources]


_TEXTS = "CSV, JSON, Parquet, Excel or text files, a pattern, a folder, or - for stdin. In Python also a DataFrame."
_FOUND = "What `detect` wrote or returned, or several such files."
_MODEL = "ready:open (the default), ready:large (non-commercial), or a trained model's folder or Hub name."
_BY = "A column to group by, or several. Dates take :day, :week, :month, :quarter or :year after the name."
_RESULTS = "An .xlsx, .csv or .jsonl file to write the {} to."


@frozen(slots=False)
class _Input:
    data: Paths | Frame = field(converter=_source, metadata=_flag(_TEXTS, "FILE", nargs="+"))


@frozen(slots=False)
class _Found:
    found: Paths | Frame = field(converter=_source, metadata=_flag(_FOUND, "FILE", nargs="+"))


@frozen(slots=False, kw_only=True)
class Reading(_Input):
    heading: ClassVar[str] = "input"
    text_column: tuple[str, ...] = field(
        default=None,
        converter=_names,
        metadata=_flag("The column with the text, or several as title,body. Default: the obvious one.", "NAME"),
    )
    sheet: str | None = field(default=None, metadata=_flag("A workbook's sheet, or all. Default: that with the texts."))
    header_row: int | None = field(
        default=None,
        validator=_within(0),
        metadata=_flag("The line or row with the columns' names, from 1, or 0 for none. Default: found.", "N"),
    )
    encoding: str | None = field(default=None, metadata=_flag("A text file's, such as cp1252. Default: detected."))
    language: str | None = field(default=None, metadata=_flag("Of all texts, such as de. Default: detected.", "CODE"))


@frozen(slots=False, kw_only=True)
class _Device:
    heading: ClassVar[str] = "model"
    device: str | None = field(default=None, metadata=_flag("For the torch engine, such as cpu or cuda:1."))


@frozen(slots=False, kw_only=True)
class _Engine(_Device):
    engine: str = field(default="auto", metadata=_flag("auto, torch, onnx or int8."))


@frozen(slots=False, kw_only=True)
class _Decision(_Device):
    threshold: float | None = field(default=None, metadata=_flag("Give class 1 from this probability on.", "P"))
    class_prior: Prior | None = field(default=None, metadata=_flag("The share of class 1 to expect, or uniform.", "P"))


@frozen(slots=False, kw_only=True)
class Detecting(_Decision, _Engine, Reading):
    heading: ClassVar[str] = "model"
    model: "str | Detector | None" = field(
        default=None, converter=_model, metadata=_flag(f"{_MODEL} In Python also a `Detector`.")
    )
    screen: bool | None = field(
        default=None, metadata=_flag("Rule out most sentences with a tiny network first. Default: with --engine auto.")
    )
    split: bool = field(default=True, metadata=_flag("With --no-split each text counts as one sentence."))
    keep_columns: tuple[str, ...] | None = field(
        default=None,
        converter=optional(_names),
        metadata=_flag("The input's columns to carry over, or none. Default: all but the text.", "A,B"),
    )
    progress: bool | None = field(default=True, metadata=_flag("Show a bar. None: only in a terminal.", only="Python"))
    keep_open: bool | None = field(
        default=True, metadata=_flag("Keep the model in memory, for a later call with its settings.", only="Python")
    )


@frozen(slots=False, kw_only=True)
class _Roles:
    heading: ClassVar[str] = "analysis"
    date: str | None = field(
        default=None, metadata=_flag("When a text was written, or none. Default: the obvious column.", "COLUMN")
    )
    id: str | None = field(
        default=None,
        metadata=_flag("Rows with one id count once. With none, every row counts. Default: found.", "COLUMN"),
    )


@frozen(slots=False, kw_only=True)
class _Clustering(_Roles):
    cluster: str | None = field(
        default=None,
        metadata=_flag("What intervals treat as independent: a column, or document. Default: the author.", "COLUMN"),
    )


@frozen(slots=False, kw_only=True)
class _Correcting(_Clustering):
    sample: list[Path | Frame] = field(
        default=(),
        converter=_samples,
        metadata=_flag("A labelled result of `sample` to correct by, or several.", "FILE", action="append"),
    )


@frozen(slots=False, kw_only=True)
class RankingOptions(_Clustering):
    by: tuple[str, ...] = field(
        default=(), converter=_names, metadata=_flag(f"{_BY} A comma crosses two.", "COLUMN", action="append")
    )
    rating: str | None = field(default=None, metadata=_flag("The ratings, or none. Default: found.", "COLUMN"))
    thumbs_up: str | None = field(
        default=None, metadata=_flag("The votes that each text got, or none. Default: found.", "COLUMN")
    )
    sort: Literal["documents", "stars", "thumbs-up"] = field(
        default="documents", metadata=_flag("What the ranks go by. With stars it is the stars at stake.")
    )
    versus: tuple[str, ...] = field(
        default=(),
        converter=_names,
        metadata=_flag("Two periods, versions or other values to compare, as 2024,2025 or 1.0..1.4,2.0.", "A,B"),
    )
    groups: Path | Mapping[str, Any] | None = field(
        default=None,
        converter=_groups,
        metadata=_flag("Saved groups to apply. In Python also a dict of names, each with a few phrases.", "FILE"),
    )
    save_groups: Path | None = field(
        default=None,
        converter=_path,
        metadata=_flag("A new .yaml file to save the groups in, or that of --groups to add the new wishes.", "FILE"),
    )
    encoder: str | None = field(
        default=None, converter=_name, metadata=_flag("The folder or Hub name of the encoder that groups wishes.")
    )
    reader: str | None = field(
        default=None, converter=_name, metadata=_flag("The model that finds what is asked for. Default: ready:open.")
    )
    only_counterfactuals: bool = field(
        default=False, metadata=_flag('Rank only what is worded as a wish, such as "I wish it had", and no requests.')
    )
    mask: bool = field(default=True, metadata=_flag("With --no-mask quotes keep e-mail addresses and long numbers."))


@frozen(slots=False, kw_only=True)
class PageOptions(RankingOptions):
    heading: ClassVar[str] = "page"
    title: str | None = field(default=None, metadata=_flag("The page's heading."))
    show: tuple[str, ...] = field(
        default=(), converter=_names, metadata=_flag("A column to show beside sentences.", "COLUMN", action="append")
    )
    max_rows: int = field(default=50_000, validator=_within(0), metadata=_flag("The most sentences to list.", "N"))


@frozen(slots=False, kw_only=True)
class _Topics:
    heading: ClassVar[str] = "topics"
    wishes: bool = field(default=True, metadata=_flag("With --no-wishes the page shows topics in place of wishes."))
    refit_topics: bool = field(default=False, metadata=_flag("Fit new topics on the sentences found."))
    num_topics: int | None = field(
        default=None, validator=_within(2, 100), metadata=_flag("How many to fit. Default: by the number found.", "N")
    )
    model: str | None = field(
        default=None, converter=_name, metadata=_flag("Whose word embeddings start them. Default: the detector's.")
    )


@frozen(slots=False)
class AnalyzeOptions(PageOptions, Detecting):
    """Find and rank what reviews wish for, and write a folder with a report and a workbook.

    Run again, after an interruption or with more reviews, it scores only the texts that are new.
    """

    output: Path | None = field(
        default=None, converter=_path, metadata=_flag("Default: the first file's name with .analysis.", "FOLDER")
    )


@frozen(slots=False, kw_only=True)
class DetectOptions(Detecting):
    """Split texts into sentences, and classify each.

    An interrupted run with an output file carries on when it is started again.
    """

    one_of: ClassVar[tuple[str, ...]] = ("data", "text")
    text: Sequence[str] = field(
        default=(),
        metadata=_flag("A text to take in place of FILE.", action="append", only="command line"),
    )
    output: Path | None = field(
        default=None,
        converter=_file_or_standard_output,
        metadata=_flag("A .jsonl, .csv, .parquet or .xlsx file to write the sentences to.", "FILE"),
    )
    format: Literal["jsonl", "csv", "parquet", "table"] | None = field(
        default=None, metadata=_flag("Of standard output. Default: table in a terminal, or jsonl.", only="command line")
    )
    only_counterfactuals: bool = field(default=False, metadata=_flag("Keep no other sentences. Rates need them."))
    bom: bool = field(default=False, metadata=_flag("Start CSV with the mark that tells Excel it is UTF-8."))
    restart: bool = field(default=False, metadata=_flag("Discard an unfinished run of this --output."))


@frozen(slots=False, kw_only=True)
class WishesOptions(_Found, RankingOptions):
    """Find what the sentences ask for, group it, and rank the groups by documents."""

    output: Path | None = field(default=None, converter=_path, metadata=_flag(_RESULTS.format("ranking"), "FILE"))
    sentences: Path | None = field(default=None, converter=_path, metadata=_flag(_RESULTS.format("asks"), "FILE"))
    top: int = field(default=10, validator=_within(1), metadata=_flag("How many to print.", "N", only="command line"))


@frozen(slots=False, kw_only=True)
class RatesOptions(_Found, _Correcting):
    """Give the share of sentences and of documents that are counterfactual, with 95% intervals."""

    by: tuple[str, ...] = field(default=(), converter=_names, metadata=_flag(_BY, "COLUMN", action="append"))
    versus: str | None = field(
        default=None, converter=_group, metadata=_flag("Give each other group's difference from this.", "GROUP")
    )
    unit: Unit | None = field(default=None, metadata=_flag("What is counted. Default: both."))
    output: Path | None = field(default=None, converter=_path, metadata=_flag(_RESULTS.format("rates"), "FILE"))


@frozen(slots=False, kw_only=True)
class SampleOptions(_Found, _Roles):
    """Draw sentences to label, stratified by probability. Labelled, they correct rates and can be trained on."""

    size: int = field(default=400, metadata=_flag("How many sentences or documents to draw.", "N"))
    unit: Unit = field(default="sentence", metadata=_flag("Whose rate is to be corrected."))
    by: str | None = field(
        default=None, metadata=_flag("Draw evenly from a column's groups, or none. Default: languages.", "COLUMN")
    )
    seed: int = field(default=0, validator=_within(0), metadata=_flag("The seed of the draw.", "N"))
    output: Path | None = field(
        default=None, converter=_path, metadata=_flag("A new .csv or .xlsx file. The command names one itself.", "FILE")
    )


@frozen(slots=False)
class ReportOptions(_Topics, PageOptions, _Correcting, _Found):
    """Write one self-contained HTML page about detections, or about the folder of a training run."""

    output: Path | None = field(
        default=None, converter=_path, metadata=_flag("An .html file. Default: named after the input.", "FILE")
    )

    def __attrs_post_init__(self) -> None:
        if not self.refit_topics and (self.num_topics is not None or self.model is not None):
            raise InputError("--num-topics and --model are for --refit-topics. Add it, or leave them out.")
        if self.shapes_wishes and not self.wishes:
            raise InputError("--groups and its like are for the wishes. Leave them out, or --no-wishes.")

    @property
    def shapes_wishes(self) -> bool:
        given = (self.rating, self.thumbs_up, self.versus, self.groups, self.save_groups, self.encoder, self.reader)
        return any(given) or self.only_counterfactuals or self.sort != "documents"


@frozen(slots=False, kw_only=True)
class ExplainOptions(_Decision):
    """Show why a sentence got its label: its probability, topics, spans, attention, and each word's effect."""

    one_of: ClassVar[tuple[str, ...]] = ("sentence", "text")
    sentence: str | None = field(default=None, metadata=_flag("The sentence to explain.", nargs="?"))
    text: str | None = field(default=None, metadata=_flag("The same, spelt as in `detect`."))
    model: str | None = field(default=None, metadata=_flag(_MODEL))
    output: Path | None = field(default=None, converter=_path, metadata=_flag("An .html file to write.", "FILE"))


@frozen(slots=False, kw_only=True)
class ExperimentOptions:
    """Compare systems over data sets, encoders and seeds, and write tables. Run it again to carry on."""

    file: str = field(metadata=_flag("A YAML experiment file.", "FILE", nargs=None))
    output: Path | None = field(default=None, converter=_path, metadata=_flag("Default: out-NAME.", "FOLDER"))
    data_dir: str | None = field(
        default=None, metadata=_flag("The named sets' files, in place of downloads.", "FOLDER", aliases=["--data_dir"])
    )
    only: str | None = field(
        default=None, metadata=_flag("Run only these, as in amcd-ja,xlm-roberta-base,full,seed-1.", "NAMES")
    )
    keep_models: bool = field(default=False, metadata=_flag("Keep the weights of finished runs."))
    list: bool = field(default=False, metadata=_flag("Print the runs' names and stop."))


@frozen(slots=False, kw_only=True)
class ScreenOptions(_Engine, Reading):
    """Train a screen, which makes a model of your own faster, and save it in the model's folder.

    The texts need no labels, and should be like those that you will analyse.
    """

    model: str = field(metadata=_flag("A trained model's folder.", required=True))
    sentences: int = field(default=30_000, validator=_within(1), metadata=_flag("How many the model scores.", "N"))


@frozen(slots=False, kw_only=True)
class DownloadOptions:
    """Fetch and set up the ready models, so that later runs need no network."""

    model: str | None = field(default=None, metadata=_flag(_MODEL))


@frozen(slots=False, kw_only=True)
class ExportOptions:
    """Write or push a checkpoint or a standalone ONNX model."""

    one_of: ClassVar[tuple[str, ...]] = ("output", "push_to_hub")
    model: str | None = field(default=None, metadata=_flag(_MODEL))
    format: Literal["checkpoint", "onnx"] = field(default="checkpoint", metadata=_flag("What to make of it."))
    output: Path | None = field(default=None, converter=_path, metadata=_flag("A new or empty folder.", "FOLDER"))
    push_to_hub: str = field(default="", metadata=_flag("A model repository of yours, such as you/cfd.", "REPOSITORY"))
    private: bool = field(default=False, metadata=_flag("Create the repository as private, and refuse a public one."))
    overwrite: bool = field(default=False, metadata=_flag("Replace a model that the repository holds."))
