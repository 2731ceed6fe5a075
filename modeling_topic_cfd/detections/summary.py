"""The file that `topic-cfd detect` leaves beside its output, and that rates and reports read."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from ..columns.column import DETECTED_LANGUAGE
from ..errors import InputError, counted, first_line, listed
from ..files import SUMMARY_ENDING
from ..inference.origin import FIRST_DETECTOR, Origin
from ..screen.audit import AUDIT, SCORED_BY, SCORERS, SCREEN, Audit
from ..tables.frames import Frame
from ..tables.table import Source
from .language_counts import language_warnings
from .schema import Record

FORMAT_VERSION = 1
SUMMARY_ATTRIBUTE = "summary"  # where a DataFrame of detections has it, among its `attrs`
_COUNTERFACTUAL = "counterfactual"


def counted_class(labels: Sequence[str]) -> str | None:
    """The one that counts as a find, if the model has one."""
    return labels[1] if len(labels) == 2 else _COUNTERFACTUAL if _COUNTERFACTUAL in labels else None


def class_to_count(labels: Sequence[str], place: object) -> str:
    """For all that analyses the finds. `place` has these labels."""
    if (label := counted_class(labels)) is None:
        raise InputError(
            f"{place}: can't tell which of the labels {listed(labels)} to count. "
            f"Use a model with two classes, or one with a class called {_COUNTERFACTUAL!r}."
        )
    return label


@dataclass
class Counts:
    documents: int = 0
    sentences: int = 0
    counterfactuals: int = 0
    rows_written: int = 0
    languages: dict[str, int] = field(default_factory=dict)  # the documents in each
    scored_by: dict[str, int] = field(default_factory=dict)  # the sentences of each scorer, if there was a screen
    audit_finds: int = 0

    def add(self, records: list[Record], found: list[Record], written: list[Record], is_screened: bool) -> None:
        languages = {record["row"]: record[DETECTED_LANGUAGE] for record in records}
        self.documents += len(languages)
        self.sentences += len(records)
        self.counterfactuals += len(found)
        self.rows_written += len(written)
        self.languages = dict((Counter(self.languages) + Counter(languages.values())).most_common())
        if is_screened:
            scorers = Counter(self.scored_by) + Counter(record[SCORED_BY] for record in records)
            self.scored_by = {scorer: scorers[scorer] for scorer in SCORERS}
            self.audit_finds += sum(record[SCORED_BY] == AUDIT for record in found)

    @property
    def audit(self) -> Audit | None:
        unread, audited = (self.scored_by.get(scorer, 0) for scorer in (SCREEN, AUDIT))
        return (
            Audit(self.sentences, self.counterfactuals, unread, audited, self.audit_finds) if self.scored_by else None
        )

    def finds(self, label: str) -> str:
        if label == _COUNTERFACTUAL:
            return counted(self.counterfactuals, label)
        return f"{self.counterfactuals:,} of the class {listed([label])}"


@dataclass(frozen=True)
class Skipped:
    count: int
    rows: list[int]  # the first of them, as the output counts


@dataclass(kw_only=True)
class Summary(Counts):
    """Each field is a key of the JSON file. One with a default may be missing from it."""

    model: str
    origin: Origin | None = None
    engine: str | None = None
    labels: list[str]
    threshold: float | None = None
    class_prior: list[float] | None = None
    topic_words: list[list[str]] = field(default_factory=list)
    input: str | None = None
    sources: list[Source] = field(default_factory=list)
    text_column: str | None = None
    kept_columns: list[str] | None = None
    only_counterfactuals: bool
    empty_rows: Skipped
    unreadable_rows: Skipped

    @property
    def findings(self) -> str:
        whole = f"{counted(self.sentences, 'sentence')} of {counted(self.documents, 'document')}"
        if label := counted_class(self.labels):
            return f"Found {self.finds(label)} in {whole}."
        return f"Sorted {whole} into the classes {listed(self.labels)}."

    @property
    def warnings(self) -> list[str]:
        """Reasons to think that counterfactuals were missed."""
        found = [*language_warnings(self.languages, self.origin), self.audit.warning if self.audit else None]
        return [warning for warning in found if warning]

    def as_json(self) -> dict[str, Any]:
        finds_lost = self.audit.finds_lost._asdict() if self.audit else None
        return {"format_version": FORMAT_VERSION, **asdict(self), "finds_lost": finds_lost}

    @classmethod
    def of(cls, output: Path | Frame) -> Self | None:
        """None where there is none, as for redirected standard output."""
        from pydantic import TypeAdapter, ValidationError

        place = summary_path(Path(str(output)))
        attached = output.data.attrs.get(SUMMARY_ATTRIBUTE) if isinstance(output, Frame) else None
        if not (attached if isinstance(output, Frame) else place.is_file()):
            return None
        try:
            stated = attached or json.loads(place.read_bytes())
            if (version := int(stated["format_version"])) <= FORMAT_VERSION:
                summary = TypeAdapter(cls).validate_python(stated)
                return replace(summary, origin=FIRST_DETECTOR) if summary.model == FIRST_DETECTOR.detector else summary
        except (ValueError, KeyError, TypeError) as error:
            reason = f"at {error.errors()[0]['loc'][0]!r}" if isinstance(error, ValidationError) else first_line(error)
            raise InputError(f"{place} is damaged ({reason}). Run `topic-cfd detect` again, or delete it.") from None
        raise InputError(
            f"{place} has format version {version}, and this code reads up to {FORMAT_VERSION}. Upgrade topic-cfd."
        )


def joined_summary(summaries: Sequence[Summary]) -> Summary:
    """Of outputs that are read as one: their counts added up, and the first one's settings."""

    def total(name: str) -> Any:
        values = [getattr(summary, name) for summary in summaries]
        if isinstance(values[0], Skipped):
            return Skipped(sum(skipped.count for skipped in values), [])
        if name == "scored_by":
            return {scorer: sum(each.get(scorer, 0) for each in values) for scorer in SCORERS} if any(values) else {}
        if isinstance(values[0], dict):
            return dict(sum(map(Counter, values), Counter())) if all(values) else {}
        return sum(values)

    names = [*(entry.name for entry in fields(Counts)), "empty_rows", "unreadable_rows"]
    files = [Path(summary.input or "-").name for summary in summaries]
    inputs = ", ".join(files if len(files) <= 3 else [*files[:3], "..."])
    only_counterfactuals = any(summary.only_counterfactuals for summary in summaries)
    totals = {name: total(name) for name in names}
    return replace(summaries[0], **totals, input=inputs, only_counterfactuals=only_counterfactuals)


def sources_of(summary: Summary | None, output: str) -> list[Source]:
    """Where the summary doesn't say, the input is taken for one table with its header in the first row."""
    return (summary and summary.sources) or [Source(Path((summary and summary.input) or output).name, None, 0, 2)]


def summary_path(output: Path) -> Path:
    return output.with_name(output.name + SUMMARY_ENDING)
