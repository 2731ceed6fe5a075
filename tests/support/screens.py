"""A screen for a tiny model."""

import csv
import shutil
from pathlib import Path

import pandas as pd

from modeling_topic_cfd.commands.screen import screen
from modeling_topic_cfd.options import ScreenOptions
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
    texts = pd.Series(reviews(400, seed=5))
    screen(ScreenOptions(texts, model=str(folder), sentences=1000, language="en", engine="torch"))
    return folder
