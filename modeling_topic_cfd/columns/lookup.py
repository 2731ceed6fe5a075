"""The column that an option names, or that plays its part if the option is left out."""

from collections.abc import Iterable, Mapping, Sequence

from ..errors import InputError, listed
from ..tables.columns import name_key, positions_named
from .column import DETECTED_LANGUAGE, Column, Documents
from .dates import PERIODS
from .meaning import holds_numbers, is_author, is_language, is_rating

DOCUMENT, LANGUAGE = "document", "language"


def find_column(documents: Documents, name: str) -> Column | None:
    """ "language" finds the input's own column of languages, if it is filled in, or else the detected one."""
    found = _find_name(list(documents.columns), name)
    if found is None and name_key(name) == LANGUAGE:
        named = [column for column in documents.columns.values() if is_language(column) and any(column.values)]
        return min(named, key=lambda column: column.name == DETECTED_LANGUAGE, default=None)
    return None if found is None else documents.columns[found]


def named_column(documents: Documents, name: str, option: str) -> Column:
    if column := find_column(documents, name):
        return column
    fix = f"Set {option} to one of: {listed(documents.columns)}"
    if not documents.columns:
        fix = "It has none of the input's columns: run `topic-cfd detect` again and keep them"
    raise InputError(f"{documents.path} has no column {name!r} from the input. {fix}.")


def cluster_column(documents: Documents, wanted: str | None) -> Column | None:
    """None stands for documents. By default a column that is named like an author's and has values that recur."""
    if wanted is not None:
        is_documents = wanted == DOCUMENT and wanted not in documents.columns
        return None if is_documents else named_column(documents, wanted, "--cluster")
    # One with fewer values than another holds kinds of author.
    finest = max(filter(is_author, documents.columns.values()), key=lambda column: len(column.values), default=None)
    return finest if finest and 1 < len(finest.values) < len(documents.rows) else None


def rating_column(documents: Documents, wanted: str | None) -> Column | None:
    if wanted is None:
        return next(filter(is_rating, documents.columns.values()), None)
    if not holds_numbers(column := named_column(documents, wanted, "--rating")):
        raise InputError(f"--rating {wanted}: the column has no numbers ({listed(column.values, 3)}).")
    return column


def check_names(asked: Mapping[str, Iterable[str | None]], columns: Sequence[str]) -> None:
    """Refuses what each option names and could not find later, from the names of the columns alone."""

    def is_known(name: str) -> bool:
        column, _, period = name.strip().rpartition(":")
        plain = [name.strip(), *([column or LANGUAGE] if period in PERIODS else [])]
        return any(name_key(one) == LANGUAGE or _find_name(columns, one) is not None for one in plain)

    for option, names in asked.items():
        for whole in filter(None, names):
            for name in whole.split(",") if option == "--by" and not is_known(whole) else [whole]:
                if not is_known(name) and (option, name) != ("--cluster", DOCUMENT):
                    fix = f"Name one of: {listed(columns)}."
                    fix += f" Dates take :{', :'.join(PERIODS)}." if ":" in name else ""
                    raise InputError(f"{option} {name}: the input has no such column. {fix}")


def _find_name(names: Sequence[str], wanted: str) -> str | None:
    """The input's `label` is carried as `input_label`. "date:month" must not find a column called "date_month"."""
    for name in (wanted, f"input_{wanted}"):
        if name in names:
            return name
    similar = positions_named(names, wanted)
    return names[similar[0]] if len(similar) == 1 and ":" not in wanted else None
