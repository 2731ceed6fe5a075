"""Write wish_model_card.md, and the own card of the phrase encoder.

python -m recipes.wishes.cards
"""

import json
from itertools import chain
from pathlib import Path
from typing import Any

from modeling_topic_cfd.hub import CARD_FILE
from modeling_topic_cfd.inference import ready

from ..cards import templates
from .labelled import TRAINING_LABELS, read_reviews
from .phrase_encoder import EncoderRecipe
from .written import SENTENCE_FILES, simulated_phrases, written_phrases, written_sentences

REPOSITORY = Path(__file__).parents[2]


def benchmarked(name: str) -> dict[str, Any]:
    return json.loads((REPOSITORY / "benchmarks" / "results" / f"{name}.json").read_text("utf-8"))


def percent(score: dict[str, Any]) -> str:
    return "{:.0f} ({:.0f} to {:.0f})".format(*(100 * value for value in (score["value"], *score["interval"])))


def training_counts() -> dict[str, int]:
    labelled = [review for path in TRAINING_LABELS.glob("*.jsonl") for review in read_reviews(path)]
    return {
        "reviews": sum("read" not in review for review in labelled),
        "sentences": sum("read" in review for review in labelled),
        "written": sum(1 for name in SENTENCE_FILES for _ in written_sentences(name)),
        "phrases": sum(1 for _ in chain(written_phrases(), simulated_phrases())),
    }


def own_card() -> str:
    """It holds no results, because a card is part of what a ready model is known by."""
    return templates().get_template("wish_model.md.jinja").render(recipe=EncoderRecipe.read())


def cards() -> dict[Path, str]:
    helpers = {"benchmarked": benchmarked, "percent": percent}
    overview = templates().get_template("wish_model_card.md.jinja", globals=helpers).render(counts=training_counts())
    return {ready.HOME / "phrases" / CARD_FILE: own_card(), REPOSITORY / "wish_model_card.md": overview}


if __name__ == "__main__":
    for path, text in cards().items():
        path.write_text(text, encoding="utf-8")
