"""The report of a detection output: the top wishes, rates, topics, and the sentences found."""

import logging
from dataclasses import dataclass
from functools import partial

from ..columns.authors import cluster_column
from ..columns.column import Column
from ..data.labels import COUNTERFACTUAL_LABELS
from ..detections.detections import NO_TOPIC, UNITS
from ..estimation.correction import Labels
from ..estimation.labelled_sample import read_samples
from ..estimation.rates import SMALL_BELOW, Rate, rates_by
from ..model.asks import PRODUCT
from ..options import ReportOptions
from .analysis import TOP, Analysis
from .page import Axis, render
from .page_data import page_data
from .script import bundled
from .sentence_parts import sentence_parts
from .topic_cards import Topics, detected_topics, topic_cards

logger = logging.getLogger(__name__)


_MOST_GROUPS, _MOST_PERIODS = 40, 120


@dataclass(frozen=True)
class _RateTable:
    by: Column
    rates: list[Rate]
    left_out: str | None
    axis: Axis


@dataclass(frozen=True)
class _UnitRates:
    overall: Rate
    tables: list[_RateTable]


def detection_report(analysis: Analysis, options: ReportOptions) -> str:
    detections, ranking = analysis.detections, analysis.ranking
    samples = read_samples(detections, options.sample)
    if no_rates := detections.why_no_rates():
        logger.warning(f"The report has no rates. {no_rates}")
    cluster = cluster_column(detections, options.cluster)
    topics, topic_note = _topics(analysis, options)
    return render(
        "detections.html.jinja",
        bundled("main.js"),
        title=options.title or _title(analysis),
        analysis=analysis,
        noun=analysis.noun,
        unit_names={"sentence": "sentence", "document": analysis.noun},
        is_counterfactual=detections.label == COUNTERFACTUAL_LABELS[1],
        ranking=ranking,
        top=ranking.of_kind(PRODUCT)[:TOP] if ranking else [],
        found=len(topics.leading),
        rates={} if no_rates else {unit: _rates(analysis, unit, cluster, samples.get(unit)) for unit in UNITS},
        first_unit=next(iter(samples), "document"),
        no_rates=no_rates,
        small_below=SMALL_BELOW,
        cards=topic_cards(detections, topics) if topic_note else [],
        topic_note=topic_note,
        without_topic=int((topics.leading == NO_TOPIC).sum()),
        parts_of=partial(sentence_parts, detections),
        data=page_data(analysis, topics, options),
    )


def _title(analysis: Analysis) -> str:
    if analysis.ranking is None:
        return f"Counterfactuals in {analysis.source}"
    return f"What {'customers' if analysis.noun == 'review' else 'people'} wish were different"


def _rates(analysis: Analysis, unit: str, cluster: Column | None, labels: Labels | None) -> _UnitRates:
    [overall] = rates_by(analysis.detections, unit, None, cluster, labels)
    grouped = ((by, rates_by(analysis.detections, unit, by, cluster, labels)) for by in analysis.groupings)
    return _UnitRates(overall, [_rate_table(by, rates, overall) for by, rates in grouped])


def _rate_table(by: Column, rates: list[Rate], overall: Rate) -> _RateTable:
    is_timeline = by.period is not None
    most = _MOST_PERIODS if is_timeline else _MOST_GROUPS
    shown, left_out = rates, None
    if len(rates) > most:
        shown = rates[-most:] if is_timeline else sorted(rates, key=lambda rate: -rate.total)[:most]
        which = "latest" if is_timeline else "largest"
        left_out = f"The {most} {which} of {len(rates):,} groups."
    # One tiny group's interval would squeeze all the others into a corner, so it may run off the scale.
    large = [rate for rate in shown if not rate.small]
    scaled = large if len(large) >= len(shown) / 2 else shown
    limits = [max(rate.high, rate.corrected_high or 0) for rate in scaled]
    values = [max(rate.rate, rate.corrected or 0) for rate in shown]
    return _RateTable(by, shown, left_out, Axis.covering(0, max(*limits, *values, overall.rate)))


def _topics(analysis: Analysis, options: ReportOptions) -> tuple[Topics, str | None]:
    """With a note on where they come from, or None to hide them. Beside wishes, the model's own add nothing."""
    detections = analysis.detections
    topics, note = detected_topics(detections), ""
    if not detections.found.any() or (analysis.ranking and not options.refit_topics):
        return topics, None
    if options.refit_topics:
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
