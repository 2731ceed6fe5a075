"""Find counterfactual statements with a topic-aware causal classifier."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import CollapseError, InputError

if TYPE_CHECKING:
    from .api import analyze, asks, detect, rates, report, sample, wishes
    from .inference.checkpoint import ready_checkpoint
    from .inference.detector import Detector
    from .inference.explainer import Explainer
    from .model.configuration_topic_causal import TopicCausalConfig
    from .model.modeling_topic_causal import TopicCausalForSequenceClassification
    from .training.arguments import CausalTrainingArguments
    from .training.script.run import run_cfd
    from .training.trainer import CausalTrainer

__version__ = "0.2.0"
__all__ = [
    "CausalTrainer",
    "CausalTrainingArguments",
    "CollapseError",
    "Detector",
    "Explainer",
    "InputError",
    "TopicCausalConfig",
    "TopicCausalForSequenceClassification",
    "analyze",
    "asks",
    "detect",
    "rates",
    "ready_checkpoint",
    "report",
    "run_cfd",
    "sample",
    "wishes",
]

# Imported on first use, so that the command line and the ONNX engines start without torch.
_MODULE_OF = {
    "CausalTrainer": ".training.trainer",
    "CausalTrainingArguments": ".training.arguments",
    "Detector": ".inference.detector",
    "Explainer": ".inference.explainer",
    "TopicCausalConfig": ".model.modeling_topic_causal",  # which registers both classes
    "TopicCausalForSequenceClassification": ".model.modeling_topic_causal",
    "ready_checkpoint": ".inference.checkpoint",
    "run_cfd": ".training.script.run",
    **dict.fromkeys(("analyze", "asks", "detect", "rates", "report", "sample", "wishes"), ".api"),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name], __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
