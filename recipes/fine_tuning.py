"""What 200 of a user's own labels add to a ready detector.

python -m recipes.fine_tuning ready:open zh --data_dir DATA

The 200 are drawn from that language's validation reviews as `topic-cfd sample` draws, and the test reviews are scored.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

from modeling_topic_cfd import Detector, run_cfd
from modeling_topic_cfd.estimation.sample import draw, stratify
from modeling_topic_cfd.evaluation.significance import paired_test

from .review_labels import Sentence, with_text
from .score import logits_for, run_by, save_result, scores_of
from .sentences import ordinary_reviews

SAMPLE_SIZE = 200


def drawn_sample(detector: Detector, sentences: list[Sentence]) -> list[Sentence]:
    probability = np.exp(logits_for(detector, sentences)[:, 1])
    strata = stratify(probability >= 0.5, probability, np.zeros(len(sentences)))
    return [sentences[index] for index in draw(strata, probability, SAMPLE_SIZE, np.random.default_rng(0))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a ready detector")
    parser.add_argument("language", help="one of the ordinary reviews' languages")
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds reviews/")
    options = parser.parse_args()
    validation, test = (
        with_text(ordinary_reviews(split)[options.language], options.data_dir) for split in ("validation", "test")
    )
    detector = Detector(options.model, engine="torch")
    sample, before = drawn_sample(detector, validation), logits_for(detector, test)
    with tempfile.TemporaryDirectory() as scratch:
        labels, tuned = Path(scratch) / "labels.json", Path(scratch) / "tuned"
        labels.write_text(json.dumps([{"text": row["text"], "label": row["label"]} for row in sample]))
        run_cfd(model_name_or_path=options.model, train_file=labels, do_train=True, output_dir=tuned)
        after = logits_for(Detector(tuned, engine="torch"), test)
    gain = paired_test([after.argmax(1)], [before.argmax(1)], np.array([row["label"] for row in test]), 2)
    result = {"model": options.model, "counterfactuals": sum(row["label"] for row in sample)}
    result |= {"before": scores_of(before, test), "after": scores_of(after, test), "gain": gain}
    save_result("fine-tuning", run_by("torch") | {options.language: result})


if __name__ == "__main__":
    main()
