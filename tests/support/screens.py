"""A screen for a tiny model."""

import csv
import shutil
from pathlib import Path

from modeling_topic_cfd.distillation.user_screen import train_screen
from modeling_topic_cfd.tables.documents import Texts
from support.tiny import corpus


def reviews(count, seed):
    """Three sentences each, of which one is counterfactual."""
    sentences = corpus(3 * count, seed)["text"]
    return ["! ".join(sentences[3 * row : 3 * row + 3]) for row in range(count)]


def save_reviews(path, texts, **columns):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["review", *columns], *([text, *columns.values()] for text in texts)])
    return path


def with_screen(checkpoint, folder):
    shutil.copytree(checkpoint, folder, ignore=shutil.ignore_patterns("checkpoint-*"))
    train_screen(Texts.of("reviews", reviews(400, seed=5)), folder, 1000, "en", "torch", None)
    return folder
