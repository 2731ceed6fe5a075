"""A checkpoint without its encoder: the updates to it and the heads in float16, and settings in JSON."""

import hashlib
import json
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer

from ...errors import InputError, first_line
from ...model.configuration_topic_causal import TopicCausalConfig
from ...model.modeling_topic_causal import TopicCausalForSequenceClassification
from .files import SETTINGS_FILE, WEIGHTS_FILE

FORMAT_VERSION = 2  # which may hold the whole update of an encoder's tensor
_ENCODER_FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")
_SLOTS = "topic_model.slot_of_token"
# Rounding in the merged weights leaves a little that no low rank explains.
_MOST_UNEXPLAINED = 1e-2


def pack(checkpoint: Path, rank: int, output: Path) -> None:
    """`checkpoint` was trained with this `lora_rank`, which may be 0, from an encoder on the Hub."""
    model = TopicCausalForSequenceClassification.from_pretrained(checkpoint)
    name = model.config.backbone_name
    files = {file: Path(hf_hub_download(name, file)) for file in _ENCODER_FILES}
    source = files["config.json"].parent
    original = TopicCausalForSequenceClassification.from_backbone(source).state_dict()
    state = model.state_dict()
    slots = state.pop(_SLOTS, torch.empty(0))
    tensors = {}
    for key, tensor in state.items():
        if not key.startswith("backbone."):
            tensors[key] = tensor
        elif torch.equal(tensor, original[key]):
            continue
        elif not rank:
            tensors[f"{key}.update"] = tensor - original[key]
        else:
            tensors[f"{key}.lora_B"], tensors[f"{key}.lora_A"] = _factors(key, tensor - original[key], rank)
    output.mkdir(exist_ok=True)
    halved = {key: tensor.half().contiguous() for key, tensor in tensors.items()}
    save_file(halved, output / WEIGHTS_FILE, metadata={"format_version": str(FORMAT_VERSION)})
    settings = {
        "format_version": FORMAT_VERSION,
        "weights_sha256": _sha256(output / WEIGHTS_FILE),
        "encoder": {"name": name, "revision": source.name, "sha256": {file: _sha256(files[file]) for file in files}},
        "config": json.loads((checkpoint / "config.json").read_text("utf-8")),
        "topic_tokens": slots.argsort()[int((slots < 0).sum()) :].tolist(),
    }
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items())
    (output / SETTINGS_FILE).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@torch.no_grad()
def unpack(packed: Path, output: Path) -> None:
    settings = json.loads((packed / SETTINGS_FILE).read_text("utf-8"))
    if settings["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"The detector in {packed} has format version {settings['format_version']}. Upgrade topic-cfd."
        )
    if not (packed / WEIGHTS_FILE).is_file() or _sha256(packed / WEIGHTS_FILE) != settings["weights_sha256"]:
        raise InputError(f"{packed / WEIGHTS_FILE} is missing or damaged. Install topic-cfd again.")
    source = _verified_encoder(settings["encoder"])
    # Building a model draws random numbers, which must not shift those of the program that asked for a detector.
    with torch.random.fork_rng(devices=[]):
        config = TopicCausalConfig.from_dict(settings["config"])
        layers = config.encoder_config.num_hidden_layers  # A detector may use only the lower ones.
        backbone = TopicCausalForSequenceClassification.from_backbone(source, num_hidden_layers=layers).backbone
        model = TopicCausalForSequenceClassification(config, backbone)
    state = model.state_dict()
    tensors = {key: tensor.float() for key, tensor in load_file(packed / WEIGHTS_FILE).items()}
    for key, tensor in state.items():
        if key == _SLOTS:
            tensor[settings["topic_tokens"]] = torch.arange(len(settings["topic_tokens"]), dtype=tensor.dtype)
        elif not key.startswith("backbone."):
            tensor.copy_(tensors[key])
        elif f"{key}.lora_A" in tensors:
            tensor.addmm_(tensors[f"{key}.lora_B"], tensors[f"{key}.lora_A"])
        elif f"{key}.update" in tensors:
            tensor.add_(tensors[f"{key}.update"])
    model.save_pretrained(output)
    AutoTokenizer.from_pretrained(source).save_pretrained(output)


def _factors(key: str, update: torch.Tensor, rank: int) -> tuple[torch.Tensor, torch.Tensor]:
    """B and A with B·A = update, of equal scale so that float16 loses least."""
    if update.dim() == 2:
        left, values, right = torch.svd_lowrank(update, q=min(rank + 8, *update.shape), niter=4)
        roots = values[:rank].sqrt()
        up, down = left[:, :rank] * roots, (right[:, :rank] * roots).T
        if (update - up @ down).norm() <= _MOST_UNEXPLAINED * update.norm():
            return up, down
    raise InputError(f"{key} differs from the encoder's by more than an update of rank {rank}.")


def _verified_encoder(encoder: dict[str, Any]) -> Path:
    for file, expected in encoder["sha256"].items():
        try:
            path = Path(hf_hub_download(encoder["name"], file, revision=encoder["revision"]))
        except Exception as error:  # The client raises its own errors and the network library's.
            raise InputError(
                f"The encoder {encoder['name']} cannot be downloaded: {first_line(error)}.\n"
                "Connect once, or run `HF_HOME=DIR topic-cfd download` elsewhere, copy DIR here and set HF_HOME to it."
            ) from error
        if _sha256(path) != expected:
            raise InputError(
                f"{file} of {encoder['name']} is not the file that the detector was trained on. "
                f"Delete {path.resolve()} to download it again."
            )
    return path.parent


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
