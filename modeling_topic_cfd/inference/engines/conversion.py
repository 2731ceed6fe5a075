"""Converting a checkpoint for ONNX Runtime: the exact graph, its int8 form, and a check of both."""

import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from tokenizers import Tokenizer

from ...errors import InputError, first_line
from ...model.modeling_topic_causal import TopicCausalForSequenceClassification
from ..checkpoint import Checkpoint
from .base import OUTPUT_NAMES
from .fidelity import Verdict, judge_exact, judge_int8, probe_sentences
from .onnx_engine import EXACT_MODEL, INT8_MODEL, SETTINGS_FILE, TOKENIZER_FILE, OnnxEngine
from .onnx_int8 import quantize
from .onnx_pruning import compute_first_token_only
from .torch_engine import TorchEngine

_OPSET = 20  # the first with GELU as one operator


def convert(checkpoint: Checkpoint, folder: Path, with_int8: bool = True) -> dict[str, Verdict]:
    """Write the graphs into `folder`, and give each engine's verdict."""
    source = TorchEngine(checkpoint.folder, device="cpu", attention="eager")
    sentences = probe_sentences()
    reference = source.logits(sentences)
    try:
        export_onnx(source, folder)
        del source
        verdicts = {"onnx": judge_exact(reference, OnnxEngine(folder).logits(sentences))}
    except Exception as error:
        verdicts = {"onnx": _failure("this encoder cannot be exported", error)}
    if verdicts["onnx"].problem or not with_int8:
        return verdicts | {"int8": verdicts["onnx"]}
    try:
        quantize(folder)
        return verdicts | {"int8": judge_int8(reference, OnnxEngine(folder, INT8_MODEL).logits(sentences))}
    except Exception as error:
        return verdicts | {"int8": _failure("this encoder cannot be quantised", error)}


def export_onnx(source: TorchEngine, folder: Path) -> None:
    """Write all that is needed to predict without torch: the graph, the tokenizer, and the labels and topics."""
    model, config = source.model, source.model.config
    tokenizer = Tokenizer.from_str(source.tokenizer.backend_tokenizer.to_str())
    tokenizer.enable_truncation(config.max_input_length, direction=source.tokenizer.truncation_side)
    tokenizer.enable_padding(pad_id=source.pad_id, pad_token=source.tokenizer.pad_token or "")
    tokenizer.save(str(folder / TOKENIZER_FILE))

    names = ["input_ids", "attention_mask"]
    if model.takes_token_types and "token_type_ids" in source.tokenizer.model_input_names:
        names.append("token_type_ids")
    # Padded, and with no size of 1, so that the trace takes the general path.
    mask = torch.tensor([[1, 1, 1, 1], [1, 1, 1, 0], [1, 1, 0, 0]])
    example = (mask * 3, mask, torch.zeros_like(mask))[: len(names)]
    with torch.no_grad():
        outputs = model.classify(*example)
    with _quiet_exporter():
        program = torch.onnx.export(
            _Outputs(model).eval(),
            example,
            input_names=names,
            output_names=[name for name in OUTPUT_NAMES if name in outputs],
            dynamic_shapes=[{0: "batch", 1: "length"}] * len(names),
            opset_version=_OPSET,
            verbose=False,
        )
    assert program is not None
    compute_first_token_only(program.model)
    for node in program.model.graph.all_nodes():
        # Stack traces would put this machine's paths into the file.
        node.metadata_props.pop("pkg.torch.onnx.stack_trace", None)
    program.save(folder / EXACT_MODEL, external_data=True)

    settings = {
        "format_version": config.format_version,
        "labels": [config.id2label[index] for index in range(config.num_labels)],
        "pad_id": source.pad_id,
        "topic_words": config.topic_word_table,
    }
    (folder / SETTINGS_FILE).write_text(json.dumps(settings, ensure_ascii=False, indent=2), encoding="utf-8")


def _failure(what: str, error: Exception) -> Verdict:
    # A verdict is cached, and these say nothing about the checkpoint.
    if isinstance(error, OSError | MemoryError | InputError):
        raise error
    return Verdict(f"{what} ({type(error).__name__}: {first_line(error)})")


class _Outputs(torch.nn.Module):
    def __init__(self, model: TopicCausalForSequenceClassification) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor, token_type_ids: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, ...]:
        output = self.model.classify(input_ids, attention_mask, token_type_ids)
        return tuple(output[name] for name in OUTPUT_NAMES if name in output)


@contextmanager
def _quiet_exporter() -> Iterator[None]:
    """It warns of much that doesn't concern this model. The result is checked against torch instead."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)
