"""Small random changes to a sentence's words."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping

import torch
from icu4py.breakers import WordBreaker
from torch.nn import functional
from transformers import PreTrainedTokenizerBase

from ..words import split_words

EDITS = ("swap", "delete", "insert", "synonym")
_SHARE_OF_WORDS = 0.1
_WORDS_WITH_SYNONYMS = 5000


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
