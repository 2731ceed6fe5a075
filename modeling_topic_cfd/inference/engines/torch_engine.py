"""The engine that runs the checkpoint as it is."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from transformers import AutoTokenizer, BatchEncoding

from ...devices import try_out, usable_accelerator
from ...errors import InputError, first_line
from ...model.modeling_topic_causal import TopicCausalForSequenceClassification
from ...model.spans import Span
from .base import OUTPUT_NAMES, Engine, Scores
from .machine import usable_threads

_ACCELERATOR_TOKEN_BUDGET = 16_384


class TorchEngine(Engine):
    """On a GPU the encoder runs in half precision."""

    name = "torch"

    def __init__(self, folder: Path, device: str | None = None, attention: str | None = None) -> None:
        try:
            self.device = torch.device(device or usable_accelerator() or "cpu")
            try_out(self.device)
        except (RuntimeError, AssertionError) as error:
            raise InputError(f"The device {device!r} cannot be used: {first_line(error)}.") from error
        try:
            self.model, loading = TopicCausalForSequenceClassification.from_pretrained(
                folder, dtype=torch.float32, attn_implementation=attention, output_loading_info=True
            )
            self.tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except (OSError, ValueError, SafetensorError) as error:
            raise InputError(f"The model in {folder} cannot be loaded: {first_line(error)}.") from error
        if loading["missing_keys"]:
            raise InputError(f"The model in {folder} is incomplete: {min(loading['missing_keys'])} is missing.")
        self.model.to(self.device)
        self.pad_id = self.tokenizer.pad_token_id or 0
        self.half_precision = self.device.type != "cpu"
        if self.device.type != "cpu":
            self.token_budget = _ACCELERATOR_TOKEN_BUDGET
        elif (threads := usable_threads()) < torch.get_num_threads():  # torch knows nothing of a container's limit
            torch.set_num_threads(threads)

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return self._encode(texts)["input_ids"]

    def offsets(self, texts: Sequence[str]) -> list[list[Span]]:
        return self._encode(texts, return_offsets_mapping=True)["offset_mapping"] if texts else []

    def _encode(self, texts: Sequence[str], **options: bool) -> BatchEncoding:
        return self.tokenizer(list(texts), truncation=True, max_length=self.model.config.max_input_length, **options)

    @torch.inference_mode()
    def run(self, inputs: dict[str, np.ndarray]) -> Scores:
        tensors = {name: torch.from_numpy(array).to(self.device) for name, array in inputs.items()}
        with torch.autocast(self.device.type, torch.float16, enabled=self.half_precision):
            output = self.model.classify(**tensors)
        if self.half_precision and not output.logits.isfinite().all():
            output = self.model.classify(**tensors)
        return {name: output[name].cpu().numpy() for name in OUTPUT_NAMES if name in output}
