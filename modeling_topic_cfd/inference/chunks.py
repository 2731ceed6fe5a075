"""The fixed pieces in which an input is classified, saved and shared out between processes."""

from collections.abc import Iterable, Iterator

from ..data.texts import Document

# Batches are formed within a chunk, and a score can depend a little on its batch. So chunks depend on nothing but
# the texts: not on the machine, the number of processes, or where a run was resumed.
CHUNK_SIZE = 2048
CHUNK_CHARACTERS = 250_000


def chunked(documents: Iterable[Document], size: int | None = None) -> Iterator[list[Document]]:
    chunk: list[Document] = []
    characters = 0
    for document in documents:
        chunk.append(document)
        characters += len(document.text)
        if len(chunk) == (size or CHUNK_SIZE) or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
