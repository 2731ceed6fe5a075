"""The results of every text that was scored, kept so that no text is scored twice."""

import json
import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import xxhash

from ..errors import InputError, as_called, counted, first_line
from ..inference.detector import Passage, Result

logger = logging.getLogger(__name__)

Chunks = list[list[Passage]]
Answers = list[list[list[Result]]]  # for each chunk and passage


def last_settings(path: Path) -> dict[str, Any]:
    """Of the last run that saved scores in this file. Empty if there was none."""
    if path.exists():
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
            for (settings,) in database.execute("SELECT settings FROM last_run"):
                return json.loads(settings)
    return {}


class SavedScores:
    """A text is known by its hash, so rows may be added, removed, reordered or moved to another file."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        """`settings` is all that decides a text's results."""
        self._path, self._new, self._all = path, 0, 0
        self._settings = json.dumps(settings, sort_keys=True).encode()
        self._is_screened = bool(settings.get("screen"))
        last = last_settings(path)
        if last and (changes := " and ".join(name for name, value in settings.items() if last.get(name) != value)):
            logger.warning(as_called(f"The last run had a different {changes}, so its scores are not used."))

    def scored(self, chunks: Chunks, score: Callable[[Chunks], Answers]) -> Answers:
        """`score` is given only the new texts. Their results are saved before any is passed on."""
        try:
            with closing(sqlite3.connect(self._path)) as database:
                with database:
                    database.execute("CREATE TABLE IF NOT EXISTS scores (text BLOB PRIMARY KEY, results TEXT)")
                    database.execute("CREATE TABLE IF NOT EXISTS last_run (id INTEGER PRIMARY KEY, settings BLOB)")
                    database.execute("INSERT OR REPLACE INTO last_run VALUES (1, ?)", [self._settings])
                new = [[one for one in chunk if self._saved(database, one) is None] for chunk in chunks]
                entries = [
                    (self._key(passage), json.dumps([result | {"row": None, "sentence": None} for result in results]))
                    for chunk, answers in zip(new, score(new), strict=True)
                    for passage, results in zip(chunk, answers, strict=True)
                ]
                with database:
                    database.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?)", entries)
                self._new, self._all = self._new + len(entries), self._all + sum(map(len, chunks))
                return [[self._saved(database, passage) or [] for passage in chunk] for chunk in chunks]
        except sqlite3.Error as error:
            raise InputError(
                f"{self._path} cannot be used ({first_line(error)}). If it is damaged, delete it to score all anew."
            ) from error

    def log_counts(self) -> None:
        if known := self._all - self._new:
            logger.info(f"Scored {counted(self._new, 'new text')}. The other {known:,} were scored before.")

    def _saved(self, database: sqlite3.Connection, passage: Passage) -> list[Result] | None:
        row, text, _ = passage
        for (results,) in database.execute("SELECT results FROM scores WHERE text = ?", [self._key(passage)]):
            return [one | {"row": row, "sentence": text[one["start"] : one["end"]]} for one in json.loads(results)]
        return None

    def _key(self, passage: Passage) -> bytes:
        """The language decides whether the screen reads a text."""
        language = f"{passage.language} " if self._is_screened else ""
        return xxhash.xxh3_128_digest(self._settings + (language + passage.text).encode())
