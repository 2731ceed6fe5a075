"""The column that an option names."""

from collections.abc import Iterable, Mapping, Sequence

from ..errors import InputError, listed
from ..tables.columns import name_key, positions_named
from .column import DETECTED_LANGUAGE, Column, Documents
from .dates import PERIODS
from .meaning import is_language

DOCUMENT, LANGUAGE, NONE = "document", "language", "none"
_NO_COLUMN = {"--cluster": DOCUMENT, "--date": NONE, "--id": NONE, "--rating": NONE}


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


def is_declined(documents: Documents, name: str) -> bool:
    """Whether the user wants no column in a role."""
    return name == NONE and find_column(documents, name) is None


def check_names(asked: Mapping[str, Iterable[str | None]], columns: Sequence[str]) -> None:
    """Refuses what each option names and could not find later, from the names of the columns alone."""

    def is_known(name: str) -> bool:
        column, _, period = name.strip().rpartition(":")
        plain = [name.strip(), *([column or LANGUAGE] if period in PERIODS else [])]
        return any(name_key(one) == LANGUAGE or _find_name(columns, one) is not None for one in plain)

    for option, names in asked.items():
        for whole in filter(None, names):
            for name in whole.split(",") if option == "--by" and not is_known(whole) else [whole]:
                if not is_known(name) and name != _NO_COLUMN.get(option):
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
