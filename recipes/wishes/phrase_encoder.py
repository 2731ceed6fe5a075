"""Tune the encoder that groups phrases and judges them as names, and put it into the package.

python -m recipes.wishes.phrase_encoder --data_dir DATA
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
import yaml
from torch.nn import functional
from tqdm.auto import trange
from transformers import AutoTokenizer, get_linear_schedule_with_warmup, set_seed

from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.ready.adapter import pack
from modeling_topic_cfd.training.cpu_speedups import bfloat16_in, gains_from_bfloat16
from modeling_topic_cfd.training.lora import LoraAdapters
from modeling_topic_cfd.wish_ranking.encoder import NAME_LABELS, encoded
from modeling_topic_cfd.wish_ranking.phrases import phrase_of

from ..recipe import terms_of
from ..stages import open_model, save_with_terms
from .labelled import TRAINING_LABELS, read_reviews, with_text
from .written import FOLDER, simulated_phrases, written_phrases, written_sentences

# Of one product: the phrases of each wish, each with whether it would do as a name, where that was judged.
Wishes = list[list[tuple[str, bool | None]]]
_NAME_WEIGHT = 2.0


@dataclass(frozen=True)
class EncoderRecipe:
    origin: dict[str, Any]
    encoder: str
    corpora: dict[str, str]  # with the product that each is about
    lora_rank: int
    learning_rate: float
    steps: int
    shares: dict[str, float]  # of the steps: real, written and simulated
    wishes_per_step: int
    phrases_per_wish: int
    temperature: float
    pivot: float  # the cosine that the loss takes for the line between one wish and two

    @classmethod
    def read(cls, path: Path = FOLDER / "phrase_encoder.yaml") -> Self:
        return cls(**yaml.safe_load(path.read_text("utf-8")))

    def sources(self) -> dict[str, dict[str, Any]]:
        return terms_of(["written", *self.corpora])


def real_products(recipe: EncoderRecipe, data_dir: Path) -> list[Wishes]:
    """Each round named its wishes anew, and round 0 did so for each corpus."""
    return _by_product(
        (
            f"{product} {review['round'] or corpus}",
            ask["wish"],
            review["text"][ask["start"] : ask["end"]],
            ask.get("is_name"),
        )
        for corpus, product in recipe.corpora.items()
        for review in with_text(read_reviews(TRAINING_LABELS / f"{corpus}.jsonl"), data_dir)
        for ask in review["asks"]
        if "wish" in ask
    )


def written_products() -> list[Wishes]:
    """The sentences and the phrases of one product were written apart, so their wishes' names are not comparable."""
    in_sentences = (
        (row["product"], ask["wish"], row["text"][ask["start"] : ask["end"]], None)
        for row in written_sentences()
        for ask in row["asks"]
        if ask["wish"]
    )
    return _by_product(in_sentences) + _by_product((*row, None) for row in written_phrases())


def simulated_products() -> list[Wishes]:
    return _by_product(simulated_phrases())


def _by_product(phrases: Iterator[tuple[str, str | None, str, bool | None]]) -> list[Wishes]:
    """A wish's name is one of its phrases. A phrase without a wish is one of its own."""
    products: dict[str, dict[str, dict[str, bool | None]]] = defaultdict(lambda: defaultdict(dict))
    for product, wish, phrase, is_name in phrases:
        own = products[product][wish or phrase]
        own.setdefault(phrase_of(wish or phrase), None)
        own[phrase_of(phrase)] = is_name
    return [[list(wish.items()) for wish in wishes.values()] for wishes in products.values()]


def build(recipe: EncoderRecipe, products: dict[str, list[Wishes]], output_dir: Path) -> Path:
    """`products` has the keys of the recipe's `shares`. The classifier learns whether a phrase would do as a name."""
    set_seed(0)
    options = {"topic_model": "none", "intervention": False, "id2label": dict(enumerate(NAME_LABELS))}
    model = open_model(recipe.encoder, options, None).train()
    tokenizer, adapters = AutoTokenizer.from_pretrained(recipe.encoder), LoraAdapters(model, recipe.lora_rank)
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, recipe.learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, recipe.steps // 20, recipe.steps)
    with bfloat16_in(model.backbone) if gains_from_bfloat16(model.config.hidden_size) else nullcontext():
        for _ in trange(recipe.steps, desc="Training"):
            of_sort = products[random.choices(list(recipe.shares), list(recipe.shares.values()))[0]]
            wishes, phrases, is_name = zip(
                *_batch(random.choices(of_sort, list(map(len, of_sort)))[0], recipe), strict=True
            )
            rows = encoded(model, tokenizer, phrases)
            (pair_loss(rows[:, :-1], torch.tensor(wishes), recipe) + _name_loss(rows[:, -1], is_name)).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    adapters.merge()
    return save_with_terms(model, tokenizer, recipe.origin, recipe.sources(), output_dir)


def pair_loss(vectors: torch.Tensor, wishes: torch.Tensor, recipe: EncoderRecipe) -> torch.Tensor:
    """Each phrase's own wish must be nearer than the pivot, and every other wish further.

    A softmax alone would only order the pairs, and one threshold could not serve all products.
    """
    scores = (vectors @ vectors.T - recipe.pivot) / recipe.temperature
    is_same = wishes[:, None] == wishes
    is_partner = is_same & ~torch.eye(len(wishes), dtype=torch.bool)
    too_near = functional.softplus(scores.masked_fill(is_same, -1e4).logsumexp(1))
    too_far = (functional.softplus(-scores) * is_partner).sum(1) / is_partner.sum(1).clamp(min=1)
    return (too_near + too_far).mean()


def _name_loss(log_odds: torch.Tensor, is_name: Sequence[bool | None]) -> torch.Tensor:
    is_judged = torch.tensor([verdict is not None for verdict in is_name])
    verdicts = torch.tensor([float(bool(verdict)) for verdict in is_name])
    misses = functional.binary_cross_entropy_with_logits(log_odds, verdicts, is_judged, reduction="sum")
    return _NAME_WEIGHT * misses / len(is_name)


def _batch(wishes: Wishes, recipe: EncoderRecipe) -> list[tuple[int, str, bool | None]]:
    """Of one product, because another's wishes may be the same ones. Common wishes are drawn more often."""
    drawn = sorted(wishes, key=lambda wish: random.expovariate(len(wish)))[: recipe.wishes_per_step]
    parts = [random.sample(wish, min(len(wish), recipe.phrases_per_wish)) for wish in drawn]
    return [(number, *phrase) for number, part in enumerate(parts) for phrase in part]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds the corpora's folders")
    parser.add_argument("--output_dir", type=Path, default=Path("out-phrases"), help="for the checkpoint")
    options = parser.parse_args()
    recipe = EncoderRecipe.read()
    real = real_products(recipe, options.data_dir)
    products = {"real": real, "written": written_products(), "simulated": simulated_products()}
    checkpoint = build(recipe, products, options.output_dir)
    pack(checkpoint, recipe.lora_rank, ready.HOME / "phrases")


if __name__ == "__main__":
    main()
