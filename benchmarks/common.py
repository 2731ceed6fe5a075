"""What the benchmark scripts share."""

import csv
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).parents[1]
RESULTS = REPOSITORY / "benchmarks" / "results"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BASE_ENCODER = "FacebookAI/xlm-roberta-base"
# getrusage would report this parent's peak, which a child inherits.
_MEASURED_RUN = """
import re, sys, time
from modeling_topic_cfd.cli.main import main
assert main(sys.argv[1:]) == 0
print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def measured_command(*arguments: object) -> dict[str, float]:
    """Run `topic-cfd` in a new process, on Linux."""
    started = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", _MEASURED_RUN, *map(str, arguments)], text=True)
    seconds, (cpu_seconds, kibibytes) = time.perf_counter() - started, map(float, printed.split()[-2:])
    return {"seconds": round(seconds, 2), "cpu_seconds": round(cpu_seconds, 1), "peak_mib": round(kibibytes / 1024, 1)}


def seconds_of(function: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def stock_speed(sentences: list[str]) -> dict[str, float]:
    """Of `pipeline()` at its best batch size, on a random sample. It gets split sentences, and its start is free."""
    from transformers import pipeline

    stock = pipeline("text-classification", model=BASE_ENCODER, device="cpu", truncation=True)
    sample = random.Random(0).sample(sentences, 400)
    stock(sample[:4])
    batch_size = min((1, 2, 4, 8, 16), key=lambda size: seconds_of(stock, sample[:48], batch_size=size))
    speed = len(sample) / seconds_of(stock, sample, batch_size=batch_size)
    return {"stock_batch_size": batch_size, "stock_sentences_per_second": round(speed, 1)}


def write_reviews(path: Path, reviews: Iterable[str]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "product", "review"])
        writer.writerows([row, f"P{row % 50}", review] for row, review in enumerate(reviews))
    return path


def named_split(name: str, split: str, data_dir: str | None) -> Any:
    from modeling_topic_cfd.data.corpus import DataArguments, load_corpus

    return load_corpus(DataArguments(dataset_name=name, data_dir=data_dir), [split]).splits[split]


def peak_megabytes() -> int:
    """Of this process, on Linux. `getrusage` would count the process that started it too."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def machine() -> dict[str, Any]:
    import onnxruntime
    import torch

    from modeling_topic_cfd.experiments.cell import device_name

    capabilities = torch.cpu.get_capabilities()
    wanted = ("avx2", "avx512_f", "avx512_vnni", "avx512_bf16", "amx_bf16")
    versions = {name: version(name) for name in ("torch", "transformers", "peft")}
    return {
        "processor": device_name(),
        "cores": os.cpu_count(),
        "instructions": [name for name in wanted if capabilities.get(name)],
        "versions": versions | {"onnxruntime": onnxruntime.__version__},
    }


def save_result(name: str, result: dict[str, Any]) -> None:
    text = json.dumps({"machine": machine(), **result}, indent=1, ensure_ascii=False)
    (RESULTS / f"{name}.json").write_text(text + "\n", encoding="utf-8")
