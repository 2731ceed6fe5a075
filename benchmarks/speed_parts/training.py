"""Training steps of several set-ups, each in a process of its own.

The processes take turns step by step, so that a slow minute on the machine hits all alike. Each trains on batches that
stand for a whole epoch of its sampler: evenly spaced among that epoch's batches, sorted by length.
"""

import multiprocessing
import tempfile
import time
from typing import Any

import numpy as np

from ..common import BASE_ENCODER, peak_megabytes
from .matrix_rates import ENCODER_WEIGHTS

BATCH_SIZE = 16
TIMED_BATCHES = 8
PASSES = 2
# In groups that fit into 24 GB together.
SET_UPS: list[dict[str, dict[str, Any]]] = [
    {"stock": {}, "full": {}, "full, no topics or intervention": {}, "lora": {"lora_rank": 16}},
    {
        "stock, bf16": {"bf16": True},
        "full, float32": {"fast_bf16": False},
        "lora, float32": {"lora_rank": 16, "fast_bf16": False},
    },
]


def measure(data: dict[str, list[Any]], rates: dict[str, int]) -> dict[str, Any]:
    from modeling_topic_cfd.training.cpu_speedups import gains_from_bfloat16

    results = {name: found for group in SET_UPS for name, found in _in_turn(group, data).items()}
    for name, found in results.items():
        in_float32 = name == "stock" or "float32" in name or not gains_from_bfloat16(768)
        gigaflops = found["tokens_per_second"] * ENCODER_WEIGHTS * (4 if "lora" in name else 6) / 1e9
        found["share_of_matrix_rate"] = gigaflops / rates["torch float32" if in_float32 else "torch bfloat16"]
        found["speed_ratio"] = found["sentences_per_second"] / results["stock"]["sentences_per_second"]
        found["memory_ratio"] = found["peak_megabytes"] / results["stock"]["peak_megabytes"]
    bare, full = (results[name]["sentences_per_second"] for name in ("full, no topics or intervention", "full"))
    return {**results, "cost_of_topics_and_intervention": bare / full - 1}


def _in_turn(group: dict[str, dict[str, Any]], data: dict[str, list[Any]]) -> dict[str, Any]:
    context = multiprocessing.get_context("spawn")
    pipes = {}
    for name, options in group.items():
        pipes[name], far_end = context.Pipe()
        context.Process(target=_train, args=(name, options, data, far_end), daemon=True).start()
        far_end.close()
    for pipe in pipes.values():
        pipe.recv()
    for _ in range(1 + TIMED_BATCHES * PASSES):
        for pipe in pipes.values():
            pipe.send("step")
            pipe.recv()
    for pipe in pipes.values():
        pipe.send("report")
    return {name: pipe.recv() for name, pipe in pipes.items()}


def _batches(lengths: np.ndarray, grouped: bool) -> np.ndarray:
    """First the longest batch, which sets the peak memory and is not timed."""
    from modeling_topic_cfd.training.sampler import SimilarLengthSampler

    order = list(SimilarLengthSampler(lengths.tolist(), BATCH_SIZE, 0))
    if not grouped:
        np.random.default_rng(0).shuffle(order)
    batches = np.reshape(order[: len(order) // BATCH_SIZE * BATCH_SIZE], (-1, BATCH_SIZE))
    batches = batches[lengths[batches].max(axis=1).argsort()]
    spaced = ((np.arange(TIMED_BATCHES) + 0.5) / TIMED_BATCHES * len(batches)).astype(int)
    return batches[[-1, *np.tile(spaced, PASSES)]]


def _train(name: str, options: dict[str, Any], data: dict[str, list[Any]], pipe: Any) -> None:
    import datasets
    import transformers

    from modeling_topic_cfd import CausalTrainer, CausalTrainingArguments, TopicCausalForSequenceClassification

    seconds: list[float] = []

    class TakeTurns(transformers.TrainerCallback):
        def on_train_begin(self, *args: Any, **kwargs: Any) -> None:
            self.wait()

        def on_step_end(self, *args: Any, **kwargs: Any) -> None:
            seconds.append(time.perf_counter() - self.started)
            self.wait()

        def wait(self) -> None:
            # Idle threads spin for a moment, and would slow the next process.
            time.sleep(0.05)
            pipe.send("ready")
            pipe.recv()
            self.started = time.perf_counter()

    tokenizer = transformers.AutoTokenizer.from_pretrained(BASE_ENCODER)
    encoded = datasets.Dataset.from_dict({**tokenizer(data["text"], truncation=True), "label": data["label"]})
    lengths = np.array([len(row) for row in encoded["input_ids"]])
    is_stock = name.startswith("stock")
    if is_stock:
        model = transformers.AutoModelForSequenceClassification.from_pretrained(BASE_ENCODER)
        trainer_class, arguments_class = transformers.Trainer, transformers.TrainingArguments
    else:
        parts = {"topic_model": "none", "intervention": False} if "no topics" in name else {}
        model = TopicCausalForSequenceClassification.from_backbone(BASE_ENCODER, **parts)
        trainer_class, arguments_class = CausalTrainer, CausalTrainingArguments
    batches = _batches(lengths, grouped=not is_stock)
    options |= {"num_train_epochs": 1, "per_device_train_batch_size": BATCH_SIZE, "use_cpu": True}
    options |= {"train_sampling_strategy": "sequential", "save_strategy": "no", "disable_tqdm": True}
    with tempfile.TemporaryDirectory() as folder:
        trainer_class(
            model,
            arguments_class(folder, **options),
            train_dataset=encoded.select(batches.ravel()),
            processing_class=tokenizer,
            callbacks=[TakeTurns()],
        ).train()
    sentences_per_second = BATCH_SIZE / np.reshape(seconds[1:], (PASSES, -1)).min(axis=0).mean()
    pipe.send(
        {
            "sentences_per_second": sentences_per_second,
            "tokens_per_second": sentences_per_second * lengths[batches[1:]].mean(),
            "peak_megabytes": peak_megabytes(),
        }
    )
