"""`perturb`: random word edits as an instrumental variable (Wang et al. 2022)."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import datasets
import torch
from icu4py.breakers import WordBreaker
from torch.nn import functional
from transformers import PreTrainedTokenizerBase

from ...errors import InputError
from ...model.modeling_topic_causal import TopicCausalForSequenceClassification
from ...text.words import split_words

STATE_FILE = "perturbation.json"
_SENTENCES_FOR_RATIOS = 256
_BATCH_SIZE = 32

EDITS = ("swap", "delete", "insert", "synonym")
_SHARE_OF_WORDS = 0.1
_WORDS_WITH_SYNONYMS = 5000


def least_squares_ratio(original: torch.Tensor, perturbed: torch.Tensor) -> float:
    """Stage 1: the α with the least ‖perturbed − α · original‖²."""
    return float((original * perturbed).sum() / (original * original).sum())


def ratio_penalty(original: torch.Tensor, perturbed: torch.Tensor, ratio: float) -> torch.Tensor:
    """Stage 2: smooth L1 of p(perturbed) − α · p(original), given their logits."""
    return functional.smooth_l1_loss(perturbed.softmax(-1), ratio * original.softmax(-1))


class Perturbations:
    """The four edits take turns from step to step, so a step costs two passes and not five."""

    def __init__(
        self, dataset: datasets.Dataset, tokenizer: PreTrainedTokenizerBase, max_length: int, seed: int
    ) -> None:
        self.texts = dataset["text"][:]
        self.pairs = dataset["text_pair"][:] if "text_pair" in dataset.column_names else None
        self.tokenizer, self.max_length, self.seed = tokenizer, max_length, seed
        self.synonyms: dict[str, str] = {}
        self.ratios: dict[str, float] = {}

    @torch.no_grad()
    def fit(self, model: TopicCausalForSequenceClassification) -> None:
        """With the encoder as it is before training."""
        self.synonyms = nearest_words(self.texts, self.tokenizer, model.get_input_embeddings().weight)
        rows = random.Random(self.seed).sample(range(len(self.texts)), min(len(self.texts), _SENTENCES_FOR_RATIOS))
        rows.sort(key=lambda row: len(self.texts[row]))
        batches = [rows[start : start + _BATCH_SIZE] for start in range(0, len(rows), _BATCH_SIZE)]
        model.eval()
        for edit in EDITS:
            inputs = (self._both(batch, edit, 0).to(model.device) for batch in batches)
            vectors = [model(**both, return_dict=True).sentence_embedding for both in inputs]
            self.ratios[edit] = least_squares_ratio(*torch.cat([both.unflatten(0, (2, -1)) for both in vectors], dim=1))

    def save(self, folder: Path) -> None:
        (folder / STATE_FILE).write_text(json.dumps({"ratios": self.ratios, "synonyms": self.synonyms}))

    def resume(self, folder: Path) -> None:
        if not (folder / STATE_FILE).exists():
            raise InputError(f"{folder} was not trained with debias perturb. Resume with the run's own settings.")
        state = json.loads((folder / STATE_FILE).read_text())
        self.ratios, self.synonyms = state["ratios"], state["synonyms"]

    def forward(self, model: torch.nn.Module, rows: torch.Tensor, step: int) -> tuple[Any, torch.Tensor]:
        """The outputs for the original sentences, and the penalty."""
        edit = EDITS[step % len(EDITS)]
        both = model(**self._both(rows.tolist(), edit, step).to(rows.device), output_elbo=True, return_dict=True)
        outputs = type(both)(**{name: values[: len(rows)] for name, values in both.items()})
        return outputs, ratio_penalty(outputs.logits, both.logits[len(rows) :], self.ratios[edit])

    def _both(self, rows: list[int], edit: str, step: int) -> Any:
        """The sentences and then their edited forms, which depend on the seed, the step and the row alone."""
        texts = [self.texts[row] for row in rows]
        texts += [
            edited(self.texts[row], edit, self.synonyms, random.Random(f"{self.seed} {step} {row}")) for row in rows
        ]
        pairs = self.pairs and [self.pairs[row] for row in rows] * 2
        return self.tokenizer(
            texts, pairs, padding=True, truncation=True, max_length=self.max_length, return_tensors="pt"
        )


def edited(text: str, edit: str, synonyms: Mapping[str, str], draw: random.Random) -> str:
    """A tenth of the words, and at least one, are swapped, deleted, added again as synonyms, or replaced by them."""
    pieces = list(WordBreaker(text, "en"))
    words = [index for index, piece in enumerate(pieces) if piece[0].isalpha()]
    candidates = words if edit in ("swap", "delete") else [i for i in words if pieces[i].lower() in synonyms]
    if len(words) < 2 or not candidates:
        return text
    gap = " " if " " in pieces else ""
    chosen = draw.sample(candidates, min(len(candidates), max(1, round(_SHARE_OF_WORDS * len(words)))))
    for index, synonym in [(index, synonyms.get(pieces[index].lower(), "")) for index in chosen]:
        other = draw.choice([word for word in words if word != index])
        if edit == "swap":
            pieces[index], pieces[other] = pieces[other], pieces[index]
        elif edit == "insert":
            pieces[other] = synonym + gap + pieces[other]
        else:
            pieces[index] = synonym if edit == "synonym" else ""
    return " ".join("".join(pieces).split())


@torch.no_grad()
def nearest_words(texts: Iterable[str], tokenizer: PreTrainedTokenizerBase, embeddings: torch.Tensor) -> dict[str, str]:
    """For each frequent word the nearest other one in the encoder's embeddings: a thesaurus for any language."""
    counts = Counter(word for text in texts for word in split_words(text))
    words = [word for word, _ in counts.most_common(_WORDS_WITH_SYNONYMS)]
    if len(words) < 2:
        return {}
    token_ids = tokenizer(words, add_special_tokens=False)["input_ids"]
    vectors = torch.stack([embeddings[ids].float().sum(0) / max(1, len(ids)) for ids in token_ids])
    vectors = functional.normalize(vectors - vectors.mean(0), dim=1)
    nearest = (vectors @ vectors.T).fill_diagonal_(-2).argmax(1).tolist()
    return {word: words[index] for word, index in zip(words, nearest, strict=True)}
