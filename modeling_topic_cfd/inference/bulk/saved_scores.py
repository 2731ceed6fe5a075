"""The results of every text that was scored, kept so that no text is scored twice."""

import json
import logging
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import xxhash

from ...errors import InputError, counted, first_line
from ...formats.schema import Finding, Result
from ...tables.documents import Chunk, Document

logger = logging.getLogger(__name__)

Scored = Iterator[tuple[Chunk, list[Finding]]]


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
        self._path = path
        self._settings = json.dumps(settings, sort_keys=True).encode()
        self._language_matters = bool(settings.get("screen"))
        self._new = self._known = 0

    def scored(self, chunks: Iterator[Chunk], score: Callable[[Iterator[Chunk]], Scored]) -> Scored:
        """`score` is given only the new texts of each chunk. Their results are saved before the chunk is passed on."""
        try:
            with closing(sqlite3.connect(self._path)) as database:
                database.execute("CREATE TABLE IF NOT EXISTS scores (text BLOB PRIMARY KEY, results TEXT)")
                with database:
                    database.execute("CREATE TABLE IF NOT EXISTS last_run (id INTEGER PRIMARY KEY, settings BLOB)")
                    database.execute("INSERT OR REPLACE INTO last_run VALUES (1, ?)", [self._settings])
                yield from self._scored(database, chunks, score)
        except sqlite3.Error as error:
            raise InputError(
                f"{self._path} cannot be used ({first_line(error)}). If it is damaged, delete it to score all anew."
            ) from error
        if self._known:
            logger.info(f"Scored {counted(self._new, 'new text')}. The other {self._known:,} were scored before.")

    def _scored(
        self, database: sqlite3.Connection, chunks: Iterator[Chunk], score: Callable[[Iterator[Chunk]], Scored]
    ) -> Scored:
        def saved(document: Document) -> Any:
            return database.execute("SELECT results FROM scores WHERE text = ?", [self._key(document)]).fetchone()

        waiting: deque[Chunk] = deque()  # with several processes, `score` reads ahead

        def new_texts() -> Iterator[Chunk]:
            for chunk in chunks:
                waiting.append(chunk)
                unsaved = [document for document in chunk if saved(document) is None]
                yield [document._replace(row=number) for number, document in enumerate(unsaved)]

        for new, findings in score(new_texts()):
            results_of: list[list[Result]] = [[] for _ in new]
            for result, _ in findings:
                results_of[result["row"]].append(result | {"row": None, "sentence": None})
            entries = ((self._key(document), json.dumps(results_of[document.row])) for document in new)
            with database:
                database.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?)", entries)
            chunk = waiting.popleft()
            self._new += len(new)
            self._known += len(chunk) - len(new)
            restored = [
                (result | {"row": row, "sentence": text[result["start"] : result["end"]]}, cells)
                for row, text, cells in chunk
                for result in json.loads(saved(Document(row, text, cells))[0])
            ]
            yield chunk, restored

    def _key(self, document: Document) -> bytes:
        """The last cell is the language, which decides whether the screen reads a text."""
        language = f"{document.cells[-1]} " if self._language_matters else ""
        return xxhash.xxh3_128_digest(self._settings + (language + document.text).encode())
