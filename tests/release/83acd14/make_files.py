"""How files.tar.xz and interface.json were made. They stand for a release, so they are never made again.

With a checkout of commit 83acd14 in RELEASE:

    PYTHONPATH=RELEASE:RELEASE/tests:tests/release python tests/release/83acd14/make_files.py
"""

import csv
import inspect
import json
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import torch
from interface import exported, pin
from stored import pack
from support.tiny import SENTENCES, corpus, span_corpus, word_tokenizer
from transformers import AutoConfig, AutoModel

import modeling_topic_cfd
from modeling_topic_cfd import CausalTrainer, Detector
from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.inference.ready import adapter

HERE = Path(__file__).resolve().parent
COMMANDS = ("train", "detect", "rates", "sample", "report", "explain", "experiment", "export")
TRAIN = (
    "train --model_name_or_path encoder --do_train --use_cpu --disable_tqdm true --num_topics 3 --topic_vocab_size 32 "
    "--topic_pretrain_steps 20 --learning_rate 1e-2 --head_learning_rate 1e-2 --max_steps 60 "
)
RESUME = TRAIN + "--train_file spans.csv --save_steps 50 --output_dir unfinished"
CARRY_ON = "detect many.csv --model model --engine torch --output unfinished.csv"


def run(command, status=0):
    assert main(command.split()) == status


def write_csv(name, rows):
    with Path(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def interrupted(owner, method, after):
    """Presses Ctrl-C after so many calls."""
    original, calls = getattr(owner, method), iter(range(after))

    def call(*arguments, **options):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return original(*arguments, **options)

    return patch.object(owner, method, call)


def make_inputs():
    tokenizer = word_tokenizer()
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        "bert", vocab_size=len(tokenizer), max_position_embeddings=32, pad_token_id=1, initializer_range=0.2, **sizes
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained("encoder")
    tokenizer.save_pretrained("encoder")
    write_csv("train.csv", corpus().remove_columns("subject").to_list())
    spans = [
        {"text": row["text"], "label": "" if row["label"] < 0 else row["label"]}
        | {name: row[name] and row["text"][slice(*row[name])] for name in ("antecedent", "consequent")}
        for row in span_corpus()
    ]
    write_csv("spans.csv", spans)
    texts = corpus(120, seed=2)["text"]
    reviews = [{"shop": "AB"[row % 2], "review": f"{texts[2 * row]}! {texts[2 * row + 1]}"} for row in range(60)]
    write_csv("reviews.csv", [*reviews, {"shop": "A", "review": ""}])
    write_csv("many.csv", [{"id": row, "text": SENTENCES[row % 4]} for row in range(2060)])


def make_models():
    run(TRAIN + "--train_file spans.csv --test_file train.csv --do_predict --save_strategy no --output_dir model")
    with interrupted(CausalTrainer, "training_step", after=52):
        run(RESUME, status=130)
    run(TRAIN + "--train_file train.csv --num_folds 2 --save_strategy no --output_dir ensemble")
    run(TRAIN + "--train_file spans.csv --lora_rank 2 --save_strategy no --output_dir lora")
    config = Path("lora/config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | {"backbone_name": "tests/encoder"}))
    Path("packed").mkdir()
    Path("packed/README.md").write_text("The card.\n")
    with patch.object(adapter, "hf_hub_download", lambda name, file: f"encoder/{file}"):
        adapter.pack(Path("lora"), 2, Path("packed"))


def make_outputs():
    for name in ("found.jsonl", "found.csv", "found.parquet"):
        run(f"detect reviews.csv --model model --engine torch --output {name}")
    with interrupted(Detector, "_detect_chunk", after=1):
        run(CARRY_ON, status=130)
    run("sample found.jsonl --size 40 --output sample.csv")
    rows = list(csv.DictReader(Path("sample.csv").read_text("utf-8-sig").splitlines()))
    write_csv("sample.csv", [row | {"label": int("wish" in row["text"])} for row in rows])
    run("rates found.jsonl --by shop --sample sample.csv --output rates.jsonl")
    results = {name: Detector(name, engine="torch").detect(SENTENCES) for name in ("model", "ensemble", "lora")}
    Path("expected.json").write_text(json.dumps({"texts": SENTENCES, "resume": RESUME, "carry on": CARRY_ON} | results))


def public_paths():
    """Without what the exported classes inherit from Transformers."""
    paths = list(modeling_topic_cfd.__all__)
    for name in modeling_topic_cfd.__all__:
        if inspect.isclass(kind := exported(name)):
            paths += [
                f"{name}.{member}"
                for base in kind.__mro__
                if base.__module__.startswith("modeling_topic_cfd")
                for member, value in vars(base).items()
                if member[0] != "_" and (inspect.isroutine(value) or isinstance(value, property))
            ]
    return paths


if __name__ == "__main__":
    pin(HERE, COMMANDS, public_paths())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        make_inputs()
        make_models()
        make_outputs()
        pack(HERE / "files.tar.xz", leaving_out=["lora"])
