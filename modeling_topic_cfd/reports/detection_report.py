"""The report of a detection output: rates, topics, and the sentences found."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from ..errors import InputError, counted
from ..estimation.grouping import cluster_column, group_by, suggested_groupings
from ..estimation.labelled_sample import read_samples
from ..estimation.rates import Rate, rates_by, reading_notes
from ..formats.detections import NO_TOPIC, UNITS, Column, Detections
from .page import Axis, render
from .sentence_table import sentence_parts, table_data
from .topic_cards import Topics, detected_topics, topic_cards

logger = logging.getLogger(__name__)


_MOST_GROUPS, _MOST_PERIODS = 40, 120
_MOST_TOPICS = 100


@dataclass(frozen=True)
class ReportOptions:
    """The options of `topic-cfd report`."""

    title: str | None = None
    by: Sequence[str] = ()
    cluster: str | None = None
    sample: Sequence[Path] = ()
    max_rows: int = 50_000
    refit_topics: bool = False
    num_topics: int | None = None
    model: str | None = None

    def __post_init__(self) -> None:
        if self.max_rows < 0:
            raise InputError(f"--max-rows must be 0 or more, not {self.max_rows}.")
        if not self.refit_topics and (self.num_topics is not None or self.model is not None):
            raise InputError("--num-topics and --model are for --refit-topics. Add it, or leave them out.")
        if self.num_topics is not None and not 2 <= self.num_topics <= _MOST_TOPICS:
            raise InputError(f"--num-topics must be from 2 to {_MOST_TOPICS}, not {self.num_topics}.")


@dataclass(frozen=True)
class _RateTable:
    title: str
    rates: list[Rate]
    left_out: str | None
    axis: Axis


@dataclass(frozen=True)
class _UnitRates:
    overall: Rate
    tables: list[_RateTable]
    notes: list[str]


def detection_report(detections: Detections, options: ReportOptions) -> str:
    cluster = cluster_column(detections, options.cluster)
    groupings = [group_by(detections, name) for name in options.by] or suggested_groupings(detections, cluster)
    samples = read_samples(detections, options.sample)
    rates = {}
    if no_rates := detections.why_no_rates():
        logger.warning(f"The report has no rates. {no_rates}")
    else:
        for unit in UNITS:
            overall, *grouped = (
                rates_by(detections, unit, by, cluster, samples.get(unit)) for by in [None, *groupings]
            )
            tables = [_rate_table(*grouping, overall[0]) for grouping in zip(groupings, grouped, strict=True)]
            shown = [*overall, *(rate for table in tables for rate in table.rates)]
            rates[unit] = _UnitRates(overall[0], tables, reading_notes(shown))
    topics, topic_note = _topics(detections, options)
    cards = topic_cards(detections, topics)
    source = (detections.summary and detections.summary.input) or "-"
    return render(
        "detections.html.jinja",
        "detections.js",
        title=options.title or f"Counterfactuals in {PurePath(detections.name if source == '-' else source).name}",
        facts=_facts(detections),
        counts={"document": len(detections.rows), "sentence": len(detections), "found": len(topics.leading)},
        rates=rates,
        first_unit=next(iter(samples), UNITS[0]),
        no_rates=no_rates,
        cards=cards,
        topic_note=topic_note,
        without_topic=int((topics.leading == NO_TOPIC).sum()),
        parts_of=partial(sentence_parts, detections),
        table=table_data(detections, topics, groupings, options.max_rows),
    )


def _rate_table(by: Column, rates: list[Rate], overall: Rate) -> _RateTable:
    is_timeline = by.period is not None
    most = _MOST_PERIODS if is_timeline else _MOST_GROUPS
    shown, left_out = rates, None
    if len(rates) > most:
        shown = rates[-most:] if is_timeline else sorted(rates, key=lambda rate: -rate.total)[:most]
        which = "latest" if is_timeline else "largest"
        left_out = f"The {most} {which} of {len(rates):,} groups. `topic-cfd rates` lists them all."
    # One tiny group's interval would squeeze all the others into a corner, so it may run off the scale.
    large = [rate for rate in shown if not rate.small]
    scaled = large if len(large) >= len(shown) / 2 else shown
    limits = [max(rate.high, rate.corrected_high or 0) for rate in scaled]
    values = [max(rate.rate, rate.corrected or 0) for rate in shown]
    return _RateTable(by.title, shown, left_out, Axis.covering(0, max(*limits, *values, overall.rate)))


def _topics(detections: Detections, options: ReportOptions) -> tuple[Topics, str]:
    """With a note on where they come from."""
    topics, note = detected_topics(detections), ""
    if options.refit_topics and detections.found.any():
        from .topic_refit import refit_topics

        if fresh := refit_topics(detections, options.num_topics, options.model):
            return fresh, "These topics were fitted afresh on the sentences found."
        note = "Too few words recur in the sentences found to fit new topics. "
        logger.warning(note.strip())
    hint = "" if options.refit_topics else " `topic-cfd report --refit-topics` fits topics on the sentences found."
    if (topics.leading == NO_TOPIC).all():
        return topics, f"{note}The detection output has no topics.{hint}"
    note += "These are the model's topics. They come from its training data, and may not describe this corpus."
    if not topics.words:
        note += " Their own words are unknown, because the output's summary file is missing or has none."
    return topics, note + hint


def _facts(detections: Detections) -> dict[str, str]:
    facts = {"Detections": detections.name, "Counted label": detections.label}
    if summary := detections.summary:
        # Names without their folders, because reports get passed on.
        model = PurePath(summary.model)
        facts["Model"] = model.name if model.is_absolute() else summary.model
        if summary.origin:
            facts["Terms"] = str(summary.origin)
        if summary.threshold is not None:
            facts["Threshold"] = str(summary.threshold)
        if summary.class_prior:
            facts["Class prior"] = ", ".join(f"{share:.3g}" for share in summary.class_prior)
        skipped = {"empty row": summary.empty_rows.count, "unreadable row": summary.unreadable_rows.count}
        if any(skipped.values()):
            facts["Not read"] = ", ".join(counted(count, kind) for kind, count in skipped.items() if count)
    else:
        facts["Summary file"] = "missing, so a filtered or cut output would go unnoticed"
    return facts
