"""Detection outputs with known wishes, and a tiny sentence encoder for them."""

import json

import torch
from transformers import BertConfig, BertModel

from .outputs import detection, write_output
from .tiny import word_tokenizer

# The words of a line mean the same. Like a real encoder, it can't tell opposites apart.
MEANINGS = [
    "longer shorter",
    "charger adapter ladegerät 充電器",
    "pockets pocket",
    "cable cord kabel ケーブル",
    *"colors size up down reviews read handle timer logo whistle remote less sleeves".split(),  # noqa: SIM905
]


def save_sentence_encoder(folder):
    """Without layers, a text's vector is the mean of its words' vectors."""
    tokenizer = word_tokenizer(" ".join(MEANINGS).split())
    size = 128
    config = BertConfig(vocab_size=len(tokenizer), hidden_size=size, num_hidden_layers=0, num_attention_heads=1)
    model = BertModel(config)
    with torch.no_grad():
        for table in (model.embeddings.word_embeddings, model.embeddings.position_embeddings):
            table.weight.zero_()
        model.embeddings.token_type_embeddings.weight.zero_()
        for meaning, words in enumerate(MEANINGS):
            model.embeddings.word_embeddings.weight[tokenizer.convert_tokens_to_ids(words.split()), meaning] = 1
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def write_finds(path, documents, /, **stated):
    """A document is a find's text, None for one without a find, or either of those and its columns."""
    rows = []
    for row, document in enumerate(documents):
        text, columns = document if isinstance(document, tuple) else (document, {})
        rows.append(detection(row, text or "It arrived.", text is not None, **columns))
    return write_output(path, rows, **stated)


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
