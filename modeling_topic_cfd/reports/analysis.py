"""What the page and the workbook both show of a detection output: its groupings, its wishes, and how to read them."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Self

from attrs import evolve

from ..columns.authors import cluster_column
from ..columns.column import Column
from ..columns.dates import PERIODS, parse_dates
from ..columns.labels import period_name
from ..columns.lookup import find_column, named_column
from ..columns.ratings import names_ratings, rating_column
from ..columns.suggestions import suggested_groupings, suggested_timeline
from ..data.labels import COUNTERFACTUAL_LABELS
from ..detections.detections import Detections
from ..detections.language_counts import listed_languages
from ..errors import InputError, counted
from ..inference.engines.machine import limit_thread_pools
from ..model.asks import PRODUCT
from ..options import ReportOptions
from ..tables.columns import positions_named
from ..text.masking import MASK
from ..wish_ranking.models import WishModels
from ..wish_ranking.ranking import Ranking, rank_wishes
from ..wish_ranking.trends import LEAST_TESTED, crossed_columns

logger = logging.getLogger(__name__)

TOP = 10  # wishes
_MOST_SUGGESTED_BREAKDOWNS = 2
_REVIEW = re.compile("review|rezension|bewertung|レビュー", re.IGNORECASE)


@dataclass(frozen=True)
class Analysis:
    detections: Detections
    ranking: Ranking | None
    groupings: list[Column]
    shown: Sequence[Column] = ()  # the other columns that the user asked to see
    shows_text: bool = False  # whether the text's own column is among those
    no_ranking: str | None = None  # why wishes could not be ranked

    @classmethod
    def of(cls, detections: Detections, options: ReportOptions, models: WishModels | None = None) -> Self:
        """Without `models` or an option for wishes, a page can do without them."""
        limit_thread_pools()
        groupings, breakdowns = _groupings(detections, options)
        shown, shows_text = _shown(detections, options.show)
        needs_wishes = models is not None or options.shapes_wishes
        if not needs_wishes and not (options.wishes and detections.label == COUNTERFACTUAL_LABELS[1]):
            return cls(detections, None, groupings, shown, shows_text)
        try:
            return cls(
                detections,
                rank_wishes(detections, evolve(options, by=breakdowns), models),
                groupings,
                shown,
                shows_text,
            )
        except InputError as error:
            if needs_wishes:
                raise
            # Without a network the models may be out of reach, and the rest of the page is still of use.
            logger.warning(f"The report has no wishes. {error}")
            reason = detections.why_no_documents() or "The models that read and group them were not available."
            return cls(detections, None, groupings, shown, shows_text, reason)

    @property
    def source(self) -> str:
        """Without its folder, because reports get passed on."""
        stated = (self.detections.summary and self.detections.summary.input) or "-"
        return PurePath(self.detections.name if stated == "-" else stated).name

    @property
    def noun(self) -> str:
        """What readers call a document."""
        summary, has_ratings = self.detections.summary, any(map(names_ratings, self.detections.columns))
        return "review" if has_ratings or _REVIEW.search(f"{self.source} {summary and summary.text_column}") else "text"

    @property
    def scope(self) -> str:
        """Such as "1,500 reviews in reviews.xlsx, Jan 2025 to Jun 2025"."""
        size = self.ranking.documents if self.ranking else None
        span = next((_span(self.detections.columns[by.source]) for by in self.groupings if by.period), "")
        return ", ".join(filter(None, [f"{counted(size, self.noun)} in {self.source}" if size else self.source, span]))

    @property
    def terms(self) -> str:
        """Which detector it was, and what it may be used for if that is known."""
        summary = self.detections.summary
        if summary is None:
            return "The detector and its terms are unknown, because the summary file is missing."
        return str(summary.origin) if summary.origin else f"The detector is the model “{_model_name(summary.model)}”."

    @property
    def privacy(self) -> str:
        """What to know before passing the sentences on."""
        if not self.detections.is_masked:
            return "Nothing in the text is masked. It may hold names, addresses, and phone or account numbers."
        return (
            f"E-mail addresses and phone, account, card and order numbers are shown as {MASK * 3}. "
            "Names and postal addresses in the text are not masked."
        )

    @property
    def ids(self) -> Column | None:
        return self.detections.columns[self.detections.id_name] if self.detections.id_name else None

    def title_of(self, columns: Sequence[str]) -> str:
        titles = {by.name: by.title for by in self.groupings}
        return " and ".join(titles[name] for name in columns)

    def notes(self) -> Iterator[tuple[str, str]]:
        """What a reader of the wishes needs to know, each with a few words that lead it."""
        counting = "“I wish it were shorter”, “please make it shorter” and “there is no short one” count"
        if self.ranking and self.ranking.only_counterfactuals:
            counting = "Only sentences such as “I wish it were shorter” count"
        yield (
            "Plain complaints are not counted.",
            f"{counting}, and “too long” and “it crashes” do not. So more people may have a problem than shown.",
        )
        yield (
            "Software found and grouped the sentences.",
            "It misses some and misplaces others, so read a wish’s sentences before you act on it.",
        )
        if self.ranking and any(0 < wish.documents < LEAST_TESTED for wish in self.ranking.of_kind(PRODUCT)[:TOP]):
            yield (
                "Rare wishes are only hints.",
                f"A group of fewer than {LEAST_TESTED} {self.noun}s may be mixed, and its rank means little.",
            )
        if self.ranking and self.ranking.documents:
            yield (
                "A likely range allows for chance.",
                "It is a 95% interval. Wishes whose ranges overlap much could change places.",
            )
        if self.ranking and self.ranking.workings.tally.everything.rated:
            yield (
                "Stars at stake are an association.",
                "They say how far the mean rating would rise if those who ask rated like the rest.",
            )
        if self.ranking and (self.ranking.versus or any(each.comparisons for each in self.ranking.breakdowns)):
            yield (
                "Only clear differences are labelled.",
                "“Rising” and “more common” have passed a test that allows for the number of comparisons.",
            )

    def facts(self) -> dict[str, str]:
        facts = {"Input": self.source, "Software": self.terms, "Personal data": self.privacy}
        if len(self.detections.paths) > 1:
            facts["Detections"] = self.detections.name
        if self.detections.repeats:
            facts["Repeats"] = self.detections.repeats_note
        summary = self.detections.summary
        if summary is None:
            return facts | {"Summary file": "missing, so a filtered or cut output would go unnoticed"}
        if summary.origin and summary.origin.fine_tuned:
            facts["Model"] = _model_name(summary.model)
        if summary.languages:
            facts["Languages"] = listed_languages(summary.languages)
        if summary.audit:
            facts["Screen"] = str(summary.audit)
        if cautions := [*self.detections.mismatches, *summary.warnings]:
            facts["Caution"] = " ".join(cautions)
        if summary.threshold is not None:
            facts["Threshold"] = f"A sentence counts if the detector is at least {100 * summary.threshold:g}% sure."
        if summary.class_prior and len(summary.class_prior) == 2:
            facts["Assumption"] = f"The detector expects {100 * summary.class_prior[1]:.3g}% of sentences to count."
        skipped = {"empty row": summary.empty_rows.count, "unreadable row": summary.unreadable_rows.count}
        if any(skipped.values()):
            facts["Not read"] = ", ".join(counted(count, kind) for kind, count in skipped.items() if count)
        return facts


def _span(column: Column) -> str:
    """In months, whatever the period of the trends, unless the dates show none or lie in one."""
    dates = parse_dates(column.values)
    days = sorted(filter(None, dates.days))
    has_months = "month" in dates.periods and len(set(map(PERIODS["month"], days))) > 1
    named = PERIODS["month" if has_months else dates.finest]
    return " to ".join(dict.fromkeys(period_name(named(day)) for day in days[:1] + days[-1:]))


def asked_groupings(detections: Detections, by: Sequence[str]) -> list[Column]:
    """Each column once, also of those that are crossed."""
    return list({column.name: column for wanted in by for column in crossed_columns(detections, wanted)}.values())


def _shown(detections: Detections, names: Sequence[str]) -> tuple[list[Column], bool]:
    """The columns, and whether one of the names is that of the text, which detections hold as sentences."""
    texts = ((detections.summary and detections.summary.text_column) or "").split(",")
    others = [name for name in names if find_column(detections, name) or not positions_named(texts, name)]
    return [named_column(detections, name, "--show") for name in others], len(others) < len(names)


def _groupings(detections: Detections, options: ReportOptions) -> tuple[list[Column], list[str]]:
    """The columns that rates are given by, and what wishes are ranked within. Dates come unasked, for the trends."""
    cluster = cluster_column(detections, options.cluster)
    if options.by:
        groupings, breakdowns = asked_groupings(detections, options.by), list(options.by)
    else:
        rating = rating_column(detections, options.rating)
        groupings = suggested_groupings(detections, cluster, rating)
        breakdowns = [by.name for by in groupings if not rating or by.name != rating.name][:_MOST_SUGGESTED_BREAKDOWNS]
    timeline = next((by for by in groupings if by.period), None)
    if timeline is None and (timeline := suggested_timeline(detections)):
        groupings.append(timeline)
    return groupings, list(dict.fromkeys([*breakdowns, *([timeline.name] if timeline else [])]))


def _model_name(model: str) -> str:
    return PurePath(model).name if PurePath(model).is_absolute() else model
