"""Choosing the tokens that the topic model counts."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from transformers import PreTrainedTokenizerBase

LEAST_SENTENCES = 3
_SMALL_CORPUS = 1000


def least_sentences(corpus_size: int) -> int:
    """In how many sentences a word must occur to say anything about topics."""
    return LEAST_SENTENCES if corpus_size >= _SMALL_CORPUS else 2


def choose_vocabulary(
    token_ids: Sequence[Sequence[int]], words: Sequence[Collection[str]], tokenizer: PreTrainedTokenizerBase, size: int
) -> dict[int, int]:
    """Up to `size` tokens, the most frequent first, each with the number of sentences that it occurs in.

    A content word is stood for by its longest token. A token is chosen if that is its role at least half the time,
    which leaves out stop words, endings and punctuation whatever the tokenizer.
    """
    special = set(tokenizer.all_special_ids)
    occurrences = Counter(token for row in token_ids for token in set(row) - special)
    spelling = {token: _folded(tokenizer.decode([token]).strip().removeprefix("##")) for token in occurrences}
    fold_word = cache(_folded)
    stands_for_word: Counter[int] = Counter()
    for row, row_words in zip(token_ids, words, strict=True):
        longest_first = sorted(set(row) - special, key=lambda token: (-len(spelling[token]), token))
        pieces = [(token, spelling[token]) for token in longest_first if spelling[token]]
        found = (next((token for token, piece in pieces if piece in fold_word(word)), None) for word in row_words)
        stands_for_word.update({token for token in found if token is not None})
    least = least_sentences(len(token_ids))
    chosen = [token for token, count in stands_for_word.items() if count >= max(least, occurrences[token] / 2)]
    return {token: occurrences[token] for token in sorted(chosen, key=lambda t: (-occurrences[t], t))[:size]}


def _folded(text: str) -> str:
    """Without case and accents, which some tokenizers remove."""
    return "".join(char for char in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(char))
