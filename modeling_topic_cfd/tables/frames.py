"""A pandas DataFrame, where a file could stand. Nothing here imports pandas."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from .table import Row, Table

_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class Frame:
    data: Any
    name: str = "the DataFrame"

    @classmethod
    def of(cls, data: Any) -> Self | None:
        """None unless it is a DataFrame, a Series, or something such as a Dataset that gives one."""
        name = f"the {type(data).__name__}"
        data = data.to_pandas() if hasattr(data, "to_pandas") else data
        if hasattr(data, "iloc") and data.ndim == 1:
            data = data.to_frame("text" if data.name is None else data.name)
        return cls(data, name) if hasattr(data, "iloc") else None

    def __str__(self) -> str:
        return self.name

    def table(self) -> Table:
        """Rows are numbered by position, as `iloc` counts."""
        return Table(self.name, list(map(str, self.data.columns)), self._rows(), "record")

    def _rows(self) -> Iterator[Row]:
        for first in range(0, len(self.data), _ROWS_AT_ONCE):
            part = self.data.iloc[first : first + _ROWS_AT_ONCE]
            cells = part.astype(object).to_numpy(copy=True)
            cells[part.isna().to_numpy()] = None
            for number, row in enumerate(cells.tolist(), first):
                yield Row(number, number, row)
