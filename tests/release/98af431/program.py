"""A program that gives the functions every keyword in the manual of commit 98af431, also those behind `**options`."""

import json
from pathlib import Path

import pandas as pd

import modeling_topic_cfd as cfd

MODEL = {"model": "model", "engine": "torch", "screen": True, "threshold": 0.4, "class_prior": 0.3, "device": "cpu"}
READING = {"text_column": ["title", "review"], "split": True, "language": "en", "progress": False}
ENCODER = "sentence-encoder"


def records(frame):
    rows = json.loads(frame.to_json(orient="records", date_format="iso"))
    return {"types": frame.dtypes.astype(str).to_dict(), "rows": rows}


def detect():
    reviews = pd.read_csv("reviews.csv", index_col="id", parse_dates=["date"])[:12]
    only = {"keep_columns": ["shop", "stars"], "only_counterfactuals": True, "restart": True}
    return [
        cfd.detect(reviews, **MODEL, **READING),
        cfd.detect("reviews.csv", encoding="utf-8", output="new.parquet", **only, **MODEL, **READING),
        cfd.detect(Path("reviews.xlsx"), sheet="Reviews", split=False, model=cfd.Detector("model", engine="torch")),
    ]


def rates():
    asked = {"by": ["shop", "date:month"], "versus": "A", "unit": "sentence", "cluster": "document"}
    return [cfd.rates("found.xlsx", sample="sample.xlsx", output="new-rates.csv", **asked)]


def sample():
    return [cfd.sample("found.xlsx", size=100, unit="document", by="shop", seed=3, output="new-sample.xlsx")]


def wishes():
    files = {"groups": "groups.yaml", "save_groups": "new.yaml", "sentences": "new.csv", "output": "new.xlsx"}
    return cfd.wishes("shop.jsonl", by="Class Name", rating="Rating", cluster="document", encoder=ENCODER, **files)


def report():
    page = {"by": "shop", "show": ["id"], "title": "Ours", "cluster": "document", "sample": ["sample.xlsx"]}
    topics = {"wishes": False, "max_rows": 7, "refit_topics": True, "num_topics": 2, "model": "model"}
    return [
        cfd.report("found.xlsx", "topics.html", **page, **topics),
        cfd.report("shop.jsonl", rating="Rating", groups="groups.yaml", encoder=ENCODER),
    ]


def analyze():
    page = {"by": "shop", "show": "id", "title": "Ours", "rating": "stars", "cluster": "document"}
    ranking = {"groups": "groups.yaml", "save_groups": "new.yaml", "encoder": ENCODER}
    kept = {"keep_columns": "id,shop,stars", "only_counterfactuals": False, "encoding": "utf-8", "sheet": None}
    return cfd.analyze("reviews.csv", "new.analysis", **page, **ranking, **kept, **MODEL, **READING)
