"""What the benchmark scripts share."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).parents[1]
RESULTS = REPOSITORY / "benchmarks" / "results"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BASE_ENCODER = "FacebookAI/xlm-roberta-base"


def named_split(name: str, split: str, data_dir: str | None) -> Any:
    from modeling_topic_cfd.data.corpus import DataArguments, load_corpus

    return load_corpus(DataArguments(dataset_name=name, data_dir=data_dir), [split]).splits[split]


def peak_megabytes() -> int:
    """Of this process, on Linux. `getrusage` would count the process that started it too."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def machine() -> dict[str, Any]:
    import torch

    from modeling_topic_cfd.experiments.cell import device_name

    capabilities = torch.cpu.get_capabilities()
    wanted = ("avx2", "avx512_f", "avx512_vnni", "avx512_bf16", "amx_bf16")
    return {
        "processor": device_name(),
        "cores": os.cpu_count(),
        "instructions": [name for name in wanted if capabilities.get(name)],
        "versions": {name: version(name) for name in ("torch", "transformers", "onnxruntime", "peft")},
    }


def save_result(name: str, result: dict[str, Any]) -> None:
    text = json.dumps({"machine": machine(), **result}, indent=1, ensure_ascii=False)
    (RESULTS / f"{name}.json").write_text(text + "\n", encoding="utf-8")
