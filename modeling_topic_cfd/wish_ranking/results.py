"""What a ranking of wishes consists of. Tables, files and pages are all made from these."""

from dataclasses import dataclass

from ..columns.column import Column
from ..model.asks import FORMS, PRODUCT, REGRET

RANKED_KINDS = (PRODUCT, REGRET)
MISSING_SHARES = "Some shares are left out, and nothing is marked."  # starts the note that says why


@dataclass(frozen=True, slots=True)
class Find:
    """One wanted thing. A sentence may have several."""

    position: int  # of its sentence in `Detections.table`
    document: int  # its position in `Detections.rows`, and so in each column's codes
    row: int
    start: int  # in the document
    sentence: str  # without markup, and masked
    clause: tuple[int, int]  # where in the sentence the wanted thing is
    kind: str  # as it was read, which a saved group may overrule
    form: str
    score: float  # how sure the reader is of the limits of `clause`
    phrase: str  # the wanted thing, as it is compared
    source_clause: tuple[int, int]  # where it is in the document, from `start` on

    @property
    def wanted(self) -> str:
        return self.sentence[slice(*self.clause)]


@dataclass(frozen=True)
class Share:
    """A fraction of documents, with 95% limits."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Rating:
    mean: float
    rated: int  # documents
    rest: float | None  # the mean of all other documents, if the file has them
    at_stake: float | None  # how far the mean of all would rise if these rated like the rest


@dataclass(frozen=True)
class Wish:
    """Finds that ask for the same thing. One without a rank holds finds that are only counted."""

    rank: int | None  # from 1 within its kind
    name: str
    kind: str
    finds: list[Find]  # the most typical first
    quotes: list[Find]
    share: Share | None  # None if the file doesn't say how many documents were read
    rating: Rating | None
    is_new: bool  # saved groups were applied, and this is none of them
    thumbs_up: int | None = None  # that its documents got

    @property
    def rows(self) -> list[int]:
        return sorted({find.row for find in self.finds})

    @property
    def documents(self) -> int:
        return len({find.row for find in self.finds})

    @property
    def documents_by_form(self) -> dict[str, int]:
        """A document that asks in two forms counts in both."""
        return {form: len({find.row for find in self.finds if find.form == form}) for form in FORMS}


@dataclass(frozen=True)
class Standing:
    """A wish within one slice."""

    overall: Wish
    here: Wish  # with the slice's own rank, finds, quotes, share and rating
    elsewhere: float | None  # its share of the documents outside the slice
    is_unusual: bool  # more common here than elsewhere
    rising_since: str | None  # set if the slice's period is within a rise of this wish


@dataclass(frozen=True)
class Slice:
    """The documents with one value of a column, or one pair of values."""

    values: tuple[str, ...]
    documents: int | None
    standings: list[Standing]  # product wishes by rank, then regrets

    @property
    def name(self) -> str:
        return " / ".join(self.values)


@dataclass(frozen=True)
class Rise:
    """A wish that has been more common since some period than before it."""

    wish: Wish
    within: str | None  # in a cross, the value of the other column
    since: str
    before: float
    after: float


@dataclass(frozen=True)
class Breakdown:
    columns: tuple[str, ...]  # one or two, such as "category" and "date:month"
    period: str | None  # the one among them that holds periods
    slices: list[Slice]
    rises: list[Rise]
    comparisons: int  # how many the marks allow for


@dataclass(frozen=True)
class Side:
    name: str  # for readers
    codes: list[int]  # of the column's values
    documents: int


@dataclass(frozen=True)
class Sides:
    column: Column
    is_ordered: bool  # as periods and versions are. The first side is then the earlier
    first: Side
    second: Side


@dataclass(frozen=True)
class Change:
    """A wish on two sides."""

    wish: Wish
    documents: tuple[int, int]
    first: Share
    second: Share
    difference: Share  # the second less the first
    mark: str | None = None  # such as "rising", if chance does not explain the difference


@dataclass(frozen=True)
class Versus:
    sides: Sides
    changes: list[Change]  # one for each of the ranking's wishes
    comparisons: int  # how many the marks allow for
