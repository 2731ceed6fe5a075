"""The ONNX Runtime engines. They need neither torch nor transformers."""

import json
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ...errors import InputError, first_line
from ...model.spans import Span
from ..decision import Decision
from .base import Engine, Scores
from .machine import usable_threads

EXACT_MODEL = "model.onnx"
INT8_MODEL = "model_int8.onnx"
TOKENIZER_FILE = "tokenizer.json"
SETTINGS_FILE = "settings.json"
# On a CPU their kernels are slower than the operators that they replace.
_SLOW_FUSIONS = ["SkipLayerNormFusion", "BiasGeluFusion"]


class OnnxEngine(Engine):
    """The graph and the tokenizer each take half a second to load, and a cascade may need only one of them."""

    name = "onnx"

    def __init__(self, folder: Path, model_file: str = EXACT_MODEL) -> None:
        self.folder, self._model_file = folder, model_file
        self.pad_id = json.loads((folder / SETTINGS_FILE).read_text("utf-8"))["pad_id"]

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        return _open_session(self.folder / self._model_file)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER_FILE))
        tokenizer.no_padding()
        return tokenizer

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]

    def offsets(self, texts: Sequence[str]) -> list[list[Span]]:
        return [encoding.offsets for encoding in self.tokenizer.encode_batch(list(texts))]

    def run(self, inputs: dict[str, np.ndarray]) -> Scores:
        inputs = {"token_type_ids": np.zeros_like(inputs["input_ids"]), **inputs}
        outputs = self.session.run(None, {wanted.name: inputs[wanted.name] for wanted in self.session.get_inputs()})
        return {output.name: array for output, array in zip(self.session.get_outputs(), outputs, strict=True)}


class Int8Engine(OnnxEngine):
    """Sentences within `margin` log-odds of another label are scored again by the exact graph."""

    name = "int8"

    def __init__(self, folder: Path, margin: float) -> None:
        super().__init__(folder, INT8_MODEL)
        self.margin, self.exact = margin, OnnxEngine(folder)

    def score(self, texts: Sequence[str], decision: Decision) -> Scores:
        scores = super().score(texts, decision)
        close = np.flatnonzero(~(decision.margins(scores["logits"]) >= self.margin)).tolist()
        if close:
            for name, exact in self.exact.score_tokens(self.tokenize([texts[index] for index in close])).items():
                scores[name][close] = exact
        return scores


def _open_session(path: Path) -> onnxruntime.InferenceSession:
    if os.environ.get("ORT_DISABLE_TELEMETRY") == "1":
        # For a program that imported ONNX Runtime before the variable was set.
        onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Left to itself, ONNX Runtime takes every core of the host.
    options.intra_op_num_threads = usable_threads()
    # Batches differ in shape, so a memory plan per shape would be made for nothing.
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOW_FUSIONS)
    except Exception as error:  # Its errors have no other class in common.
        raise InputError(
            f"{path} cannot be opened ({first_line(error)}). Delete its folder to convert the model again."
        ) from error
