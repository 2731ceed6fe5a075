"""The results of every text that was scored, kept so that no text is scored twice."""

import json
import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import xxhash

from ..answers import AnswerFile
from ..errors import as_called, counted
from ..inference.detector import Passage, Result

logger = logging.getLogger(__name__)

Chunks = list[list[Passage]]
Answers = list[list[list[Result]]]  # for each chunk and passage

_LAST_RUN = ("CREATE TABLE IF NOT EXISTS last_run (id INTEGER PRIMARY KEY, settings BLOB)", ())


def last_settings(path: Path) -> dict[str, Any]:
    """Of the last run that saved scores in this file. Empty if there was none, or if the file cannot say."""
    if path.exists():
        with suppress(sqlite3.Error, ValueError, TypeError), closing(sqlite3.connect(path, 0)) as database:
            return dict(json.loads(database.execute("SELECT settings FROM last_run").fetchone()[0]))
    return {}


class SavedScores:
    """A text is known by its hash, so rows may be added, removed, reordered or moved to another file."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        """`settings` is all that decides a text's results."""
        self._file, self._new, self._all = AnswerFile(path), 0, 0
        self._settings = json.dumps(settings, sort_keys=True).encode()
        self._is_screened = bool(settings.get("screen"))
        last = last_settings(path)
        if last and (changes := " and ".join(name for name, value in settings.items() if last.get(name) != value)):
            logger.warning(as_called(f"The last run had a different {changes}, so its scores are not used."))

    def scored(self, chunks: Chunks, score: Callable[[Chunks], Answers]) -> Answers:
        """`score` is given only the new texts. Their results are saved before any is passed on."""
        known = self._file.get(self._key(passage) for chunk in chunks for passage in chunk)
        new = [[passage for passage in chunk if self._key(passage) not in known] for chunk in chunks]
        entries: dict[bytes, bytes] = {}
        for chunk, answers in zip(new, score(new), strict=True):
            for passage, results in zip(chunk, answers, strict=True):
                textless = [result | {"row": None, "sentence": None} for result in results]
                entries.setdefault(self._key(passage), json.dumps(textless).encode())
        self._file.put(entries)
        self._file.execute([_LAST_RUN, ("INSERT OR REPLACE INTO last_run VALUES (1, ?)", [self._settings])])
        self._new, self._all = self._new + sum(map(len, new)), self._all + sum(map(len, chunks))
        known |= entries
        return [[_results(passage, known[self._key(passage)]) for passage in chunk] for chunk in chunks]

    def log_counts(self) -> None:
        if known := self._all - self._new:
            logger.info(f"Scored {counted(self._new, 'new text')}. The other {known:,} were scored before.")

    def _key(self, passage: Passage) -> bytes:
        """The language decides whether the screen reads a text."""
        language = f"{passage.language} " if self._is_screened else ""
        return xxhash.xxh3_128_digest(self._settings + (language + passage.text).encode())


def _results(passage: Passage, saved: bytes) -> list[Result]:
    row, text, _ = passage
    return [one | {"row": row, "sentence": text[one["start"] : one["end"]]} for one in json.loads(saved)]
