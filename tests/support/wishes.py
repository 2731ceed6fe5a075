"""Detection outputs with known wishes, and stand-ins for the two models that read and group them."""

import json
import re
from types import SimpleNamespace

import torch
from transformers import BertConfig, BertModel

from modeling_topic_cfd.inference.origin import Origin
from modeling_topic_cfd.model.asks import Ask
from modeling_topic_cfd.wish_ranking.results import Find

from .outputs import detection, write_output
from .tiny import word_tokenizer

# The words of a line mean the same.
MEANINGS = [
    "longer länger",
    "shorter 短ければ",
    "charger adapter ladegerät 充電器",
    "pockets pocket",
    "cable cord kabel ケーブル",
    *"colors size up down reviews handle timer logo whistle remote less sleeves sooner worked".split(),  # noqa: SIM905
]


_THINGS = re.compile(rf"(?<![a-z])(?:{'|'.join(' '.join(MEANINGS).split())})(?![a-z])", re.IGNORECASE)
_TAGS = {
    "sooner": ("praise", "wish"),
    "worked": ("other", "wish"),
    "I should": ("regret", "wish"),
    "Please": ("product", "request"),
    "There is no": ("product", "lack"),
    "[Ww]ish|should have|[Ii]f (it|only)|könnte|gewünscht|かった": ("product", "wish"),
}


class KeywordReader:
    """Each word of MEANINGS is a wanted thing, or else the last word, in a sentence that has one of the cues."""

    fingerprint = "keywords"
    checkpoint = SimpleNamespace(origin=Origin("ready:open", 2, "apache-2.0", True, languages=["en", "de", "ja"]))

    def __init__(self, model):
        pass

    def __call__(self, sentences):
        tags = (next((tag for cue, tag in _TAGS.items() if re.search(cue, text)), None) for text in sentences)
        return [
            [
                Ask(*thing.span(), *tag, 0.9)
                for thing in [*_THINGS.finditer(text)] or re.finditer(r"[^ .]+(?=[.!]?$)", text)
            ]
            if tag
            else []
            for text, tag in zip(sentences, tags, strict=True)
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


def write_shop(path, **stated):
    """Three categories with 50 reviews a month. Pockets are wished for in dresses, and a charger from May on."""
    documents = []
    for category in ("Coats", "Dresses", "Skirts"):
        for month in range(1, 7):
            texts = ["I wish it were longer."] * 4 + [
                "I should have read the reviews.",
                "I wish I had bought it sooner.",
            ]
            texts += ["I wish it had pockets."] * (5 if category == "Dresses" else 0)
            texts += ["I wish it had a charger."] * (4 if month > 4 else 0)
            for text in texts + [None] * (50 - len(texts)):
                row = len(documents)
                columns = {"Age": 61 + row % 3, "Positive Feedback Count": row % 4, "Title": f"Title {row}"}
                columns |= {"Rating": 2 if text else 4, "Class Name": category, "Date": f"2025-{month:02}-15"}
                documents.append((text, columns))
    return write_finds(path, documents, **stated)


def find_in(sentence, wanted, row=0):
    start = sentence.index(wanted)
    clause = start, start + len(wanted)
    return Find(row, row, row, 0, sentence, clause, "product", "wish", 1.0, wanted, clause)
