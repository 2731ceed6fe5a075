"""The sentences of a corpus, without labels."""

from collections.abc import Iterator
from pathlib import Path

from modeling_topic_cfd.text.sentences import split_sentences

from .review_labels import Sentence, corpus_records, text_hash
from .wishes.labelled import benchmark_hashes

_SHARE_ALIKE = "CQ_B"  # the part of de-cimt-proposals that has other terms


def unlabelled_sentences(corpus: str, data_dir: Path) -> Iterator[Sentence]:
    """From no review of a benchmark. They come by hash, which is as good as random and the same for every copy."""
    name, _, field = corpus.partition(":")
    records = (one for one in enumerate(corpus_records(name, data_dir)) if one[1].get("category") != _SHARE_ALIKE)
    reviews = {text_hash(text := record.get(field or "text", "")): (row, text) for row, record in records}
    for digest, (row, text) in sorted(reviews.items()):
        for start, end in split_sentences(text) if digest not in benchmark_hashes() else ():
            yield {"corpus": corpus, "row": row, "hash": digest, "start": start, "end": end, "text": text[start:end]}


def language_of(corpus: str) -> str:
    """Of "en-clothing", "tatoeba-de" or "tatoeba-de:en"."""
    name, _, field = corpus.partition(":")
    return field or next(part for part in name.split("-") if len(part) == 2)
