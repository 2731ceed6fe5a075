"""The file that `topic-cfd detect` leaves beside its output, and that rates and reports read."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from ..errors import InputError, counted, first_line
from ..files import SUMMARY_ENDING
from .audit import AUDIT, SCORERS, SCREEN, Audit
from .language_counts import unmeasured_warning
from .origin import FIRST_DETECTOR, Origin

FORMAT_VERSION = 1
SUMMARY_ATTRIBUTE = "summary"  # where a DataFrame of detections has it, among its `attrs`


@dataclass
class Counts:
    documents: int = 0
    sentences: int = 0
    counterfactuals: int = 0
    rows_written: int = 0
    languages: dict[str, int] = field(default_factory=dict)  # the documents in each
    scored_by: dict[str, int] = field(default_factory=dict)  # the sentences of each scorer, if there was a screen
    audit_finds: int = 0

    @property
    def audit(self) -> Audit | None:
        if not self.scored_by:
            return None
        return Audit(
            self.sentences, self.counterfactuals, self.scored_by[SCREEN], self.scored_by[AUDIT], self.audit_finds
        )

    @property
    def findings(self) -> str:
        return (
            f"Found {counted(self.counterfactuals, 'counterfactual')} in {counted(self.sentences, 'sentence')} "
            f"of {counted(self.documents, 'document')}."
        )


@dataclass(frozen=True)
class Skipped:
    count: int
    rows: list[int]  # the first of them, as the output counts


@dataclass(kw_only=True)
class Summary(Counts):
    """Each field is a key of the JSON file."""

    model: str
    origin: Origin | None
    engine: str | None
    labels: list[str]
    threshold: float | None
    class_prior: list[float] | None
    topic_words: list[list[str]]
    input: str | None
    text_column: str | None
    kept_columns: list[str] | None
    only_counterfactuals: bool
    empty_rows: Skipped
    unreadable_rows: Skipped

    @property
    def warnings(self) -> list[str]:
        """Reasons to think that counterfactuals were missed."""
        found = [unmeasured_warning(self.languages, self.origin), self.audit.warning if self.audit else None]
        return [warning for warning in found if warning]

    def as_json(self) -> dict[str, Any]:
        finds_lost = self.audit.finds_lost._asdict() if self.audit else None
        return {"format_version": FORMAT_VERSION, **asdict(self), "finds_lost": finds_lost}

    @classmethod
    def from_json(cls, stated: dict[str, Any]) -> Self:
        given: dict[str, Any] = {entry.name: stated.get(entry.name) for entry in fields(cls)}
        return cls(**given | _checked_fields(stated))

    @classmethod
    def beside(cls, output: Path) -> Self | None:
        """None where there is none, as for redirected standard output."""
        path = summary_path(output)
        if not path.is_file():
            return None
        try:
            stated = json.loads(path.read_bytes())
            version = int(stated["format_version"])
            if version <= FORMAT_VERSION:
                return cls.from_json(stated)
        except (ValueError, KeyError, TypeError) as error:
            reason = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
            raise InputError(f"{path} is damaged ({reason}). Run `topic-cfd detect` again, or delete it.") from None
        raise InputError(
            f"{path} has format version {version}, and this code reads up to {FORMAT_VERSION}. Upgrade topic-cfd."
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
        return sum(filter(None, values))

    names = [*(entry.name for entry in fields(Counts)), "empty_rows", "unreadable_rows"]
    inputs = ", ".join(Path(summary.input or "-").name for summary in summaries[:3]) + ", ..." * (len(summaries) > 3)
    only_counterfactuals = any(summary.only_counterfactuals for summary in summaries)
    totals = {name: total(name) for name in names}
    return replace(summaries[0], **totals, input=inputs, only_counterfactuals=only_counterfactuals)


def summary_path(output: Path) -> Path:
    return output.with_name(output.name + SUMMARY_ENDING)


def _checked_fields(stated: dict[str, Any]) -> dict[str, Any]:
    """Those that rates and reports depend on."""
    model, scored_by = str(stated["model"]), stated.get("scored_by")
    return {
        "model": model,
        "origin": FIRST_DETECTOR if model == FIRST_DETECTOR.detector else Origin.from_json(stated.get("origin")),
        "labels": list(map(str, stated["labels"])),
        "topic_words": [list(map(str, words)) for words in stated.get("topic_words") or []],
        "only_counterfactuals": bool(stated["only_counterfactuals"]),
        "rows_written": int(stated["rows_written"]),
        "languages": {code: int(count) for code, count in dict(stated.get("languages") or {}).items()},
        "scored_by": {scorer: int(scored_by[scorer]) for scorer in SCORERS} if scored_by else {},
        "audit_finds": int(stated.get("audit_finds", 0)),
        **{
            name: Skipped(int(stated[name]["count"]), stated[name]["rows"])
            for name in ("empty_rows", "unreadable_rows")
        },
    }
