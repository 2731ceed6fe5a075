"""How well labels given by the labelling guide agree with those of AMCD's linguists.

python -m recipes.agreement --data_dir DATA
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from modeling_topic_cfd import InputError
from modeling_topic_cfd.data.named_sets import NAMED_SETS
from modeling_topic_cfd.evaluation.significance import bootstrap_intervals, confusion_scores

from .recipe import OWN_TEST_DATA
from .review_labels import Sentence, read_labels, text_hash
from .score import Result, save_result


def agreement(name: str, ours: list[Sentence], data_dir: Path) -> Result:
    named = NAMED_SETS[name]
    path = data_dir / named.folder / named.files["validation"].name
    with path.open(encoding="utf-8-sig", newline="") as file:
        published = {text_hash(text): label for text, label in csv.reader(file, delimiter="\t")}
    if missing := [row["row"] for row in ours if row["hash"] not in published]:
        raise InputError(f"{path} lacks the sentence that was labelled as row {missing[0]}.")
    theirs = np.array([int(published[row["hash"]]) for row in ours])
    labels = np.array([row["label"] for row in ours])
    confusion = np.bincount(2 * theirs + labels, minlength=4).reshape(2, 2)
    scores = {score: float(value) for score, value in confusion_scores(confusion).items()}
    counts = {"only_ours": int(confusion[0, 1]), "only_theirs": int(confusion[1, 0]), "both": int(confusion[1, 1])}
    return scores | bootstrap_intervals(labels, theirs, 2) | counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds amcd/")
    data_dir, labels = parser.parse_args().data_dir, read_labels(OWN_TEST_DATA / "amcd_relabelled.csv")
    names = dict.fromkeys(row["corpus"] for row in labels)
    results = {name: agreement(name, [row for row in labels if row["corpus"] == name], data_dir) for name in names}
    save_result("agreement", results)


if __name__ == "__main__":
    main()
