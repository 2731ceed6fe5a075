"""List the unlabelled sentences of which a reader is least sure, for the next round of labelling.

python -m recipes.wishes.uncertain CHECKPOINT --data_dir DATA > sentences.jsonl
"""

import argparse
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from modeling_topic_cfd.inference.checkpoint import Checkpoint
from modeling_topic_cfd.inference.engines.choice import open_engine
from modeling_topic_cfd.screen.teacher import Teacher
from modeling_topic_cfd.text.sentences import split_sentences

from ..review_labels import Sentence, corpus_records, text_hash
from .labelled import TRAINING_LABELS, benchmark_hashes, read_reviews
from .reader import ReaderRecipe

_CHOSEN_SHARE = 0.1
_SHARE_ALIKE = "CQ_B"  # the part of de-cimt-proposals that has other terms


def unlabelled_sentences(corpus: str, data_dir: Path) -> Iterator[Sentence]:
    """In an order that is as good as random, and from no review that is labelled whole or is in a benchmark."""
    labels = TRAINING_LABELS / f"{corpus}.jsonl"
    labelled = {review["hash"] for review in read_reviews(labels) if "read" not in review} if labels.exists() else set()
    allowed = (one for one in enumerate(corpus_records(corpus, data_dir)) if one[1].get("category") != _SHARE_ALIKE)
    reviews = {text_hash(record["text"]): (row, record["text"]) for row, record in allowed}
    taken = labelled | benchmark_hashes()
    for digest, (row, text) in sorted(reviews.items()):
        for start, end in split_sentences(text) if digest not in taken else ():
            yield {"corpus": corpus, "row": row, "hash": digest, "start": start, "end": end, "text": text[start:end]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint")
    parser.add_argument("--data_dir", type=Path, required=True)
    parser.add_argument("--engine", default="auto")
    options = parser.parse_args()
    checkpoint = Checkpoint.open(options.checkpoint)
    reader = Teacher(checkpoint, open_engine(checkpoint, options.engine, None))
    for corpus, count in ReaderRecipe.read().pool.items():
        sentences = list(islice(unlabelled_sentences(corpus, options.data_dir), count))
        doubts = np.abs(reader.log_odds([sentence["text"] for sentence in sentences]))
        for index in sorted(np.argsort(doubts)[: int(_CHOSEN_SHARE * len(sentences))]):
            print(json.dumps(sentences[index]), flush=True)


if __name__ == "__main__":
    main()
