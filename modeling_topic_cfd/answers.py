"""A model's answers, kept in the cache so that it reads no text twice."""

import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import xxhash

from .hub import cache_home

logger = logging.getLogger(__name__)

_TEXTS_AT_ONCE = 4096
_SECONDS_TO_WAIT = 600  # for another run that is writing


def remembered(
    model: str | None, texts: Iterable[str], answer: Callable[[list[str]], Sequence[bytes]]
) -> Iterator[bytes]:
    """The answer to each text, which is stored as its hash alone. `model` names all that decides the answers.

    Without a name they are not kept beyond this call.
    """
    texts = iter(texts)
    with closing(_open(model) if model else _connect(":memory:")) as database:
        while chunk := list(islice(texts, _TEXTS_AT_ONCE)):
            keys = {text: xxhash.xxh3_128_digest(text.encode(errors="surrogatepass")) for text in chunk}
            query = f"SELECT text, answer FROM answers WHERE text IN ({','.join('?' * len(keys))})"
            known = dict(database.execute(query, list(keys.values())))
            if new := [text for text, key in keys.items() if key not in known]:
                answers = dict(zip(map(keys.__getitem__, new), answer(new), strict=True))
                with database:
                    database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", answers.items())
                known |= answers
            yield from (known[keys[text]] for text in chunk)


def _open(model: str) -> sqlite3.Connection:
    """A cache that is read-only or damaged costs time, and stops nothing."""
    path = cache_home("answers") / f"{model}.db"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return _connect(path)
    except (OSError, sqlite3.Error) as error:
        logger.warning(f"What is read now is not kept, because {path} cannot be used ({error}).")
        return _connect(":memory:")


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, _SECONDS_TO_WAIT)
    database.execute("CREATE TABLE IF NOT EXISTS answers (text BLOB PRIMARY KEY, answer BLOB)")
    database.execute("PRAGMA user_version = 1")  # a write, to find out now whether one is possible
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it is damaged: delete it")
    return database
