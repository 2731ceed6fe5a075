"""On a GPU: whether half precision works in training and detection, and how fast both are at XLM-R base's size.

python benchmarks/gpu.py precision|speed [--data_dir DATA]

The timed encoder has random weights, which take as long as trained ones, and the small encoder's tokenizer.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from common import SMALL_ENCODER, named_split, save_result

from modeling_topic_cfd import CausalTrainer, CausalTrainingArguments, Detector, TopicCausalForSequenceClassification
from modeling_topic_cfd.experiments.cell import device_name
from modeling_topic_cfd.inference.decision import Decision
from modeling_topic_cfd.inference.engines.torch_engine import TorchEngine

Options = dict[str, Any]

PRECISIONS: dict[str, Options] = {"float32": {}, "bfloat16": {"bf16": True}, "float16": {"fp16": True}}
# The model's options and the trainer's.
SET_UPS: dict[str, tuple[Options, Options]] = {
    "default": ({}, {"max_steps": 250}),
    "spans, LoRA": ({"span_head": True}, {"lora_rank": 8}),
    "lstm_gru, lda, poe": ({"pooling": "lstm_gru", "topic_model": "lda"}, {"debias": "poe"}),
    "last3_pooler, pfa, dfl": ({"pooling": "last3_pooler", "topic_model": "pfa"}, {"debias": "dfl"}),
    "gru, perturb": ({"pooling": "gru"}, {"debias": "perturb"}),
    "backdoor, accumulation": ({"backdoor": True}, {"gradient_accumulation_steps": 2, "train_embeddings": True}),
}
BASE_SIZE = {"vocab_size": 250_002, "max_position_embeddings": 514, "type_vocab_size": 2, "pad_token_id": 0}
WARM_UP_STEPS, TIMED_STEPS, PASSES = 10, 40, 3
QUIET: Options = {"save_strategy": "no", "disable_tqdm": True}


def precision(train: Any, texts: list[str]) -> Options:
    """Each set-up trains briefly at each precision. The model from float16 then detects, on the GPU and the CPU."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALL_ENCODER)
    with_spans = train.map(lambda row: {"antecedent": [0, len(row["text"]) // 2] if row["label"] else None})
    results: Options = {}
    for name, (model_options, options) in SET_UPS.items():
        found = results[name] = {}
        with tempfile.TemporaryDirectory() as folder:
            for kind, flags in PRECISIONS.items():
                transformers.set_seed(0)
                model = TopicCausalForSequenceClassification.from_backbone(SMALL_ENCODER, **model_options)
                given = {"max_steps": 40, "topic_pretrain_steps": 50, **QUIET, **options, **flags}
                rows = with_spans if model.config.span_head else train
                trainer = CausalTrainer(
                    model, CausalTrainingArguments(folder, **given), train_dataset=rows, processing_class=tokenizer
                )
                loss = trainer.train().training_loss
                found[kind] = {"loss": loss, "is_finite": all(x.isfinite().all() for x in model.state_dict().values())}
            trainer.save_model()
            found["detection"] = _difference(TorchEngine(Path(folder)), TorchEngine(Path(folder), "cpu"), texts)
    return results


def _difference(half: TorchEngine, exact: TorchEngine, texts: list[str]) -> Options:
    ours, true = (np.exp(engine.score(texts, Decision())["logits"]) for engine in (half, exact))
    return {
        "sentences": len(texts),
        "found": int(true.argmax(1).sum()),
        "changed_labels": int((ours.argmax(1) != true.argmax(1)).sum()),
        "largest_change_of_probability": float(np.abs(ours - true).max()),
    }


def speed(train: Any, texts: list[str]) -> Options:
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALL_ENCODER)
    train = train.map(lambda rows: tokenizer(rows["text"], truncation=True), batched=True)
    results: Options = {"tokens_per_sentence": statistics.mean(map(len, train["input_ids"][:])), "training": {}}
    with tempfile.TemporaryDirectory() as encoder, tempfile.TemporaryDirectory() as folder:
        for part in (transformers.XLMRobertaModel(transformers.XLMRobertaConfig(**BASE_SIZE)), tokenizer):
            part.save_pretrained(encoder)
        set_ups = [("stock", "float32", 16), ("stock", "bfloat16", 16), ("stock", "bfloat16", 128)]
        for system, kind, size in [*set_ups, *(("full", kind, size) for size in (16, 128) for kind in PRECISIONS)]:
            options = {"max_steps": WARM_UP_STEPS + TIMED_STEPS, "per_device_train_batch_size": size}
            options |= QUIET | PRECISIONS[kind] | {"dataloader_drop_last": True}
            clock = _Clock()
            shared = {"train_dataset": train, "processing_class": tokenizer, "callbacks": [clock]}
            if system == "stock":
                model = transformers.AutoModelForSequenceClassification.from_pretrained(encoder)
                trainer = transformers.Trainer(model, transformers.TrainingArguments(folder, **options), **shared)
            else:
                model = TopicCausalForSequenceClassification.from_backbone(encoder)
                trainer = CausalTrainer(
                    model, CausalTrainingArguments(folder, topic_pretrain_steps=0, **options), **shared
                )
            trainer.train()
            seconds = clock.times[-1] - clock.times[WARM_UP_STEPS - 1]
            results["training"][f"{system}, {kind}, batch {size}"] = round(size * TIMED_STEPS / seconds)
        trainer.save_model()
        return results | _detection_speed(Path(folder), train["text"][:], texts)


def _detection_speed(folder: Path, many: list[str], texts: list[str]) -> Options:
    detector, half, exact = Detector(folder, engine="torch"), TorchEngine(folder), TorchEngine(folder)
    exact.half_precision = False
    stock = transformers.pipeline(
        "text-classification", model=exact.model, tokenizer=exact.tokenizer, device=exact.device
    )
    rates = {
        "Detector.detect": _rate(detector.detect, many),
        "engine, float16": _rate(lambda part: half.score(part, Decision()), many),
        "engine, float32": _rate(lambda part: exact.score(part, Decision()), many),
        "stock pipeline, float32": _rate(stock, many[:50]),
        "stock pipeline, float32, batch 128": _rate(lambda part: stock(part, batch_size=128), many[:1024]),
    }
    return {"detection": rates, "float16_against_float32": _difference(half, exact, texts)}


def _rate(run: Callable[[list[str]], Any], texts: list[str]) -> int:
    """Sentences a second: the median of the passes after a first one."""
    times = []
    for _ in range(PASSES + 1):
        run(texts)
        times.append(time.perf_counter())
    return round(len(texts) / np.median(np.diff(times)))


class _Clock(transformers.TrainerCallback):
    def __init__(self) -> None:
        self.times: list[float] = []

    def on_step_end(self, *args: Any, **kwargs: Any) -> None:
        torch.cuda.synchronize()
        self.times.append(time.perf_counter())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["precision", "speed"])
    parser.add_argument("--data_dir")
    args = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error("this needs a CUDA GPU")
    train, validation = (named_split("amcd-en", split, args.data_dir) for split in ("train", "validation"))
    found = {"precision": precision, "speed": speed}[args.part](train, validation["text"][:])
    save_result(f"gpu_{args.part}", {"gpu": device_name("cuda"), **found})


if __name__ == "__main__":
    main()
