"""A model's answers, kept in the cache so that it reads no text twice."""

import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import xxhash

from .errors import first_line
from .hub import cache_home

logger = logging.getLogger(__name__)

_TEXTS_AT_ONCE = 4096
_SECONDS_TO_WAIT = 10.0  # for another run that is writing
_SUM_SIZE = 8
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")  # the last for a table that has lost a column


class AnswerFile:
    """A file that is damaged, locked, full or read-only costs time, and neither stops a run nor changes a result."""

    def __init__(self, path: Path) -> None:
        self.path, self._has_failed = path, False

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """Those that are there and intact."""
        query = "SELECT CAST(results AS BLOB) FROM scores WHERE text = ?"
        keys = list(keys)
        found = zip(keys, self.execute((query, [key]) for key in keys), strict=False)
        return {key: row[0][_SUM_SIZE:] for key, row in found if row and _is_intact(key, row[0])}

    def put(self, answers: Mapping[bytes, bytes]) -> None:
        query = "INSERT OR REPLACE INTO scores VALUES (?, ?)"
        self.execute((query, [key, _checksum(key, answer) + answer]) for key, answer in answers.items())

    def execute(self, statements: Iterable[tuple[str, Sequence[Any]]]) -> list[Any]:
        """Gives each one's first row, or nothing at all if the file cannot be used."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, 0 if self._has_failed else _SECONDS_TO_WAIT)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS scores (text BLOB PRIMARY KEY, results BLOB)")
                return [database.execute(*statement).fetchone() for statement in statements]
        except (OSError, UnicodeError, sqlite3.Error) as error:
            is_damaged = isinstance(error, UnicodeError) or getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)
            if is_damaged:
                with suppress(OSError):
                    self.path.replace(self.path.with_suffix(".damaged"))
            if not self._has_failed:
                outcome = "is damaged, and is begun anew" if is_damaged else "cannot be used, so it is left aside"
                logger.warning(f"{self.path} {outcome} ({first_line(error)}).")
            self._has_failed = True
            return []


def remembered(
    model: str | None, texts: Iterable[str], answer: Callable[[list[str]], Sequence[bytes]]
) -> Iterator[bytes]:
    """The answer to each text, which is stored as its hash alone. `model` names all that decides the answers.

    Without a name they are not kept.
    """
    texts, file = iter(texts), AnswerFile(cache_home("answers") / f"{model}.db") if model else None
    while chunk := list(islice(texts, _TEXTS_AT_ONCE)):
        keys = {text: xxhash.xxh3_128_digest(text.encode(errors="surrogatepass")) for text in chunk}
        known = file.get(keys.values()) if file else {}
        if new := [text for text, key in keys.items() if key not in known]:
            answers = dict(zip(map(keys.__getitem__, new), answer(new), strict=True))
            if file:
                file.put(answers)
            known |= answers
        yield from (known[keys[text]] for text in chunk)


def _checksum(key: bytes, answer: bytes) -> bytes:
    """SQLite has none, and would hand out a changed value."""
    return xxhash.xxh3_64_digest(key + answer)


def _is_intact(key: bytes, stored: bytes | None) -> bool:
    return stored is not None and stored[:_SUM_SIZE] == _checksum(key, stored[_SUM_SIZE:])
