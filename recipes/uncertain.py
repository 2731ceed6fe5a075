"""List the unlabelled sentences of which a model is least sure, for the next round of labelling.

python -m recipes.uncertain CHECKPOINT en-clothing ko-nsmc --data_dir DATA > sentences.jsonl
"""

import argparse
import json
from itertools import islice
from pathlib import Path

from .answers import Tutor
from .corpora import unlabelled_sentences
from .recipe import Recipe
from .sentences import labelled_sentences

_CHOSEN_SHARE = 0.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--data_dir", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=3000, help="how many of each corpus are read")
    options = parser.parse_args()
    model = Tutor.open(options.checkpoint)
    labelled = {row["text"] for row in labelled_sentences(Recipe.named("open"), options.data_dir)}
    for corpus in options.corpora:
        new = (row for row in unlabelled_sentences(corpus, options.data_dir) if row["text"] not in labelled)
        rows = list(islice(new, options.sentences))
        doubts = [min(map(abs, answer["log_odds"])) for answer in model.answers([row["text"] for row in rows])]
        for index in sorted(range(len(rows)), key=doubts.__getitem__)[: int(_CHOSEN_SHARE * len(rows))]:
            print(json.dumps(rows[index]), flush=True)


if __name__ == "__main__":
    main()
