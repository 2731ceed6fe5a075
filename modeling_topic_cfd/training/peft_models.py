"""Training a model that the user has wrapped with `peft.get_peft_model`. It stays wrapped, unlike with `lora_rank`."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file

from ..errors import InputError
from ..model.modeling_topic_causal import HEAD_NAMES

# For resuming, beside the merged weights. Under peft's own file name Transformers would load the folder as an adapter.
STATE_FILE = "peft_state.safetensors"


def is_peft_model(model: Any) -> bool:
    return hasattr(model, "get_base_model")


def classifier_in(model: Any) -> Any:
    return model.get_base_model() if is_peft_model(model) else model


def check_adapters(model: Any, lora_rank: int, has_optimizer: bool) -> None:
    if not is_peft_model(model):
        if getattr(model, "_hf_peft_config_loaded", False):
            raise InputError("add_adapter and load_adapter freeze this model's heads. Use get_peft_model or lora_rank.")
    elif lora_rank:
        raise InputError("This model has PEFT adapters already. Leave out lora_rank, or get_peft_model.")
    elif model.active_peft_config.is_prompt_learning:
        raise InputError("Prompt learning puts tokens before the one that this model reads. Use LoRA or IA3.")
    elif has_optimizer and _unwrapped_heads(model):
        raise InputError("A ready-made optimizer cannot hold the heads that PEFT trains. Use optimizer_cls_and_kwargs.")


def train_heads_in_full(model: Any) -> None:
    """Make every head one of the adapter's `modules_to_save`. PEFT knows only `classifier`, and freezes the rest."""
    from peft.tuners.tuners_utils import BaseTunerLayer
    from peft.utils import ModulesToSaveWrapper

    config, classifier = model.active_peft_config, model.get_base_model()
    for head in _unwrapped_heads(model):
        # "all-linear" has put adapters into the heads too.
        for name, layer in list(getattr(classifier, head).named_modules(prefix=head)):
            if isinstance(layer, BaseTunerLayer):
                layer.merge()
                classifier.set_submodule(name, layer.get_base_layer())
        setattr(classifier, head, ModulesToSaveWrapper(getattr(classifier, head), model.active_adapter))
        getattr(classifier, head).set_adapter(model.active_adapter)
    config.modules_to_save = list(dict.fromkeys([*(config.modules_to_save or ()), *_heads(model)]))


def _heads(model: Any) -> dict[str, Any]:
    classifier = model.get_base_model()
    return {name: head for name in HEAD_NAMES if (head := getattr(classifier, name)) is not None}


def _unwrapped_heads(model: Any) -> list[str]:
    from peft.utils import ModulesToSaveWrapper

    return [name for name, head in _heads(model).items() if not isinstance(head, ModulesToSaveWrapper)]


def save_peft_state(model: Any, folder: Path) -> None:
    """What training changes: the trainable weights, and the heads' buffers."""
    classifier = model.get_base_model()
    trainable = {name for name, parameter in classifier.named_parameters() if parameter.requires_grad}
    state = classifier.state_dict()
    save_file({key: state[key] for key in state if key in trainable or key.startswith(HEAD_NAMES)}, folder / STATE_FILE)


def load_peft_state(model: Any, folder: Path) -> None:
    train_heads_in_full(model)
    classifier, file = model.get_base_model(), folder / STATE_FILE
    saved, own = load_file(file) if file.exists() else {}, classifier.state_dict()
    if not saved or any(key not in own or own[key].shape != tensor.shape for key, tensor in saved.items()):
        raise InputError(f"{folder} was not trained with this PEFT configuration. Resume with the run's own.")
    classifier.load_state_dict(saved, strict=False)


@contextmanager
def holding_merged_copy(trainer: Any) -> Iterator[None]:
    """An adapter alone has no class shares, temperature or topic words, so the trainer saves whole checkpoints."""
    model = trainer.model
    trainer.model = copy.deepcopy(model).merge_and_unload()
    try:
        yield
    finally:
        trainer.model = model
