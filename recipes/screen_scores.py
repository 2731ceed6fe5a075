"""What a ready detector's screen loses on the test data. It needs the detector's own scores, and not its encoder.

python -m recipes.screen_scores open --data_dir DATA
"""

import argparse
import json
from pathlib import Path

import numpy as np
from sklearn.metrics import matthews_corrcoef

from modeling_topic_cfd.data.clues import Clues
from modeling_topic_cfd.inference.checkpoint import Checkpoint
from modeling_topic_cfd.inference.decision import Decision
from modeling_topic_cfd.inference.engines.base import Engine
from modeling_topic_cfd.inference.engines.choice import open_engine
from modeling_topic_cfd.screen.screen import Screen, Sentence

from .recipe import ordinary_reviews
from .review_labels import Sentence as Labelled
from .review_labels import with_text
from .score import RESULTS, Result, named_split, save_result

_LANGUAGE_OF_SET = {"amcd-de": "de", "amcd-ja": "ja"}


def losses(screen: Screen, engine: Engine, rows: list[Labelled], language: str, found_rows: list[int]) -> Result:
    """Without the audit, which gives back one lost find in a hundred."""
    texts, labels, clues = [row["text"] for row in rows], np.array([row["label"] for row in rows]), Clues.load(None)
    ruled_out = screen.rule_out([Sentence(text, language) for text in texts], engine)
    passed = np.array([Sentence(text, language) not in ruled_out for text in texts])
    found, clue_free = np.isin(np.arange(len(rows)), found_rows), np.array([not clues.spans(text) for text in texts])
    tokens = np.array([len(ids) for ids in engine.tokenize(texts)])
    kinds = {"finds": found, "clue_free_finds": found & clue_free, "clue_free_labelled": (labels == 1) & clue_free}
    return {name: [int((chosen & passed).sum()), int(chosen.sum())] for name, chosen in kinds.items()} | {
        "tokens_passed": tokens[passed].sum() / tokens.sum(),
        "mcc_lost": matthews_corrcoef(labels, found) - matthews_corrcoef(labels, found & passed),
        "mean_probability": float(np.mean([answer.probability for answer in ruled_out.values()] or 0)),
        "labelled_share": float(labels[~passed].sum() / max(1, (~passed).sum())),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="a recipe in this folder, without its ending")
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds reviews/")
    options = parser.parse_args()
    checkpoint = Checkpoint.open(f"ready:{options.name}")
    engine, scores = open_engine(checkpoint, "auto", None), json.loads((RESULTS / f"{options.name}.json").read_bytes())

    def measure(rows: list[Labelled], language: str, found_rows: list[int], prior: float | None = None) -> Result:
        screen = Screen.open(checkpoint, Decision.for_model(checkpoint.config, None, prior), required=True)
        assert screen is not None
        return losses(screen, engine, rows, language, found_rows)

    reviews = {
        language: measure(with_text(labels, options.data_dir), language, scores["ordinary_reviews"][language]["found"])
        for language, labels in ordinary_reviews("test").items()
    }
    public = {
        name: measure(
            named_split(name, "test", options.data_dir), _LANGUAGE_OF_SET.get(name, "en"), own["found"], own["prior"]
        )
        for name, own in scores["public_sets"].items()
    }
    save_result(f"{options.name}-screen", {"ordinary_reviews": reviews, "public_sets": public})


if __name__ == "__main__":
    main()
