"""How files.tar.xz and interface.json were made. They stand for a release, so they are never made again.

With a checkout of commit 98af431 in RELEASE:

    PYTHONPATH=RELEASE:RELEASE/tests:tests/release python tests/release/98af431/make_files.py
"""

import json
import os
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

import openpyxl
import pandas as pd
import program
from interface import pin
from stored import pack
from support.screens import reviews, with_screen
from support.tiny import corpus, new_model, new_trainer, save_encoder, span_corpus
from support.wishes import save_sentence_encoder, write_shop

import modeling_topic_cfd
from modeling_topic_cfd import Detector
from modeling_topic_cfd.cli.main import main

HERE = Path(__file__).resolve().parent
COMMANDS = "analyze train detect wishes rates sample report explain experiment screen export"
MEMBERS = {
    "Detector": ("detect", "topic_words", "engine", "origin"),
    "Explainer": ("explain",),
    "TopicCausalForSequenceClassification": ("from_backbone", "from_pretrained", "topic_words"),
    "CausalTrainer": ("compute_loss", "decode_spans", "hyperparameter_search"),
}
SCREENED = "--model model --engine torch --screen --language en --text-column review"
ANALYZE = f"analyze reviews.xlsx {SCREENED} --encoder sentence-encoder"
CARRY_ON = f"detect many.csv {SCREENED} --output unfinished.jsonl"
RATES = "--by shop --by date:month --versus A --sample sample.xlsx --output"
EXPERIMENT = """
datasets:
  mine: {train_file: train.csv, test_file: test.csv}
encoders: [encoder]
systems: [plain, tfidf]
seeds: [1, 2]
settings: {max_steps: 2}
"""


def run(command, status=0):
    assert main(command.split()) == status


def make_models():
    encoder = save_encoder(Path("encoder"))
    model = new_model(encoder, span_head=True, backdoor=True)
    trainer = new_trainer(encoder, "trained", model, span_corpus(), num_train_epochs=12)
    trainer.train()
    trainer.save_model()
    with_screen("trained", Path("model"))
    save_sentence_encoder("sentence-encoder")


def make_inputs():
    rows = [
        {"id": f"r{row}", "title": "my kettle", "review": text, "shop": "AB"[row % 2], "stars": row % 5 + 1}
        | {"date": f"2025-{row % 3 + 1:02}-{row % 28 + 1:02}"}
        for row, text in enumerate(reviews(120, seed=7))
    ]
    pd.DataFrame(rows).to_csv("reviews.csv", index=False)
    pd.DataFrame(rows).to_excel("reviews.xlsx", sheet_name="Reviews", index=False)
    pd.DataFrame({"review": list(corpus(4)["text"]) * 515}).to_csv("many.csv", index=False)
    write_shop(Path("shop.jsonl"))


def make_outputs():
    run(ANALYZE)
    for ending in ("xlsx", "csv", "parquet"):
        run(f"detect reviews.xlsx {SCREENED} --output found.{ending}")
    with patch.object(Detector, "detect_documents", side_effect=[[], KeyboardInterrupt]):
        run(CARRY_ON, status=130)
    run("sample found.xlsx --size 100 --by shop --output sample.xlsx")
    book = openpyxl.load_workbook("sample.xlsx")
    for text, label, *_ in book.active.iter_rows(min_row=2):
        label.value = int("wish" in text.value)
    book.save("sample.xlsx")
    for ending in ("jsonl", "csv", "xlsx"):
        run(f"rates found.xlsx {RATES} rates.{ending}")


def make_groups():
    """One is renamed, two are merged, and one is dropped."""
    run("wishes shop.jsonl --encoder sentence-encoder --save-groups groups.yaml")
    text = Path("groups.yaml").read_text("utf-8")
    edits = {
        '"Pockets"': "Extras",
        '"Charger"': "Extras",
        '"Longer"': "Length",
        "regret, drop: no": "regret, drop: yes",
    }
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    Path("groups.yaml").write_text(text, "utf-8")
    run("wishes shop.jsonl --groups groups.yaml --output wishes.jsonl")


def make_experiment():
    corpus(48).remove_columns("subject").to_csv("train.csv")
    corpus(30, seed=1).remove_columns("subject").to_csv("test.csv")
    Path("grid.yaml").write_text(EXPERIMENT)
    run("experiment grid.yaml")
    for model in Path("out-grid").glob("*/model"):
        shutil.rmtree(model)


def save_expected():
    texts = reviews(40, seed=8)
    expected = {"texts": texts, "results": Detector("model", engine="torch", screen=True).detect(texts, language="en")}
    expected |= {"analyze": ANALYZE, "carry on": CARRY_ON, "rates": RATES, "screened": SCREENED}
    expected["frames"] = {
        function.__name__: list(map(program.records, function()))
        for function in (program.detect, program.rates, program.sample)
    }
    Path("expected.json").write_text(json.dumps(expected))


if __name__ == "__main__":
    paths = [name for name in modeling_topic_cfd.__all__ if name != "InputError"]  # which has no signature
    paths += [f"{name}.{member}" for name in MEMBERS for member in MEMBERS[name]]
    # program.py gives the keywords that these stand for.
    options = [(name, "options") for name in ("analyze", "detect", "report", "wishes")]
    pin(HERE, COMMANDS.split(), paths, leaving_out=options)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for make in (make_models, make_inputs, make_outputs, make_groups, make_experiment, save_expected):
            make()
        pack(HERE / "files.tar.xz", leaving_out=["trained", *map(str, Path().glob("new*"))])
