"""A checkpoint as an ONNX graph, topic model included."""

import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from tokenizers import Tokenizer

from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from .engine import OUTPUT_NAMES
from .onnx_engine import EXACT_MODEL, SETTINGS_FILE, TOKENIZER_FILE
from .onnx_pruning import compute_first_token_only
from .torch_engine import TorchEngine

_OPSET = 20  # the first with GELU as one operator


class _Outputs(torch.nn.Module):
    def __init__(self, model: TopicCausalForSequenceClassification) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor, token_type_ids: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, ...]:
        output = self.model.classify(input_ids, attention_mask, token_type_ids)
        return tuple(output[name] for name in OUTPUT_NAMES if name in output)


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
