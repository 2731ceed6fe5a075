"""The private parts of Transformers' Trainer that training/_compat.py depends on."""

import inspect

import pytest
from transformers import Trainer

from modeling_topic_cfd import CausalTrainer
from modeling_topic_cfd.training._compat import TrainerAdapter

OVERRIDDEN = {
    "_inner_training_loop": "batch_size args resume_from_checkpoint trial ignore_keys_for_eval",
    "_clip_grad_norm": "model",
    "_set_signature_columns_if_needed": "",
    "_get_train_sampler": "train_dataset",
    "_get_eval_sampler": "eval_dataset",
    "_get_dataloader": "dataset description batch_size sampler_fn is_training dataloader_key",
    "_determine_best_metric": "metrics trial",
    "_load_best_model": "",
    "_load_from_checkpoint": "resume_from_checkpoint model",
    "_save": "output_dir state_dict",
    "_push_from_checkpoint": "checkpoint_folder",
}
SIGNATURES = OVERRIDDEN | {"save_model": "output_dir _internal_call", "_finish_current_push": ""}
# Arguments that the adapter expects as keywords, and attributes that it sets.
USES = [
    "resume_from_checkpoint=resume_from_checkpoint",
    "is_training=True",
    "self._signature_columns",
    "self.push_in_progress",
    "self.loss_is_scaled_for_ga",
]
SOURCE = inspect.getsource(inspect.getmodule(Trainer))


def private_overrides(subclass):
    return {name for name in vars(subclass) if name[0] == "_" and name[1] != "_" and hasattr(Trainer, name)}


@pytest.mark.parametrize("name", SIGNATURES)
def test_trainer_still_has_and_calls_the_method(name):
    assert hasattr(Trainer, name), f"Trainer.{name} is gone"
    assert list(inspect.signature(getattr(Trainer, name)).parameters)[1:] == SIGNATURES[name].split()
    assert f"self.{name}" in SOURCE, f"Trainer no longer calls {name}"


@pytest.mark.parametrize("use", USES)
def test_trainer_still_has(use):
    assert use in SOURCE


def test_only_the_adapter_overrides_private_methods_and_all_are_listed():
    assert private_overrides(TrainerAdapter) == OVERRIDDEN.keys()
    assert private_overrides(CausalTrainer) == set()
