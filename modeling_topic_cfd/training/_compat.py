"""All that depends on the private parts and the quirks of Transformers' `Trainer`.

When a new version of Transformers changes one of them, tests/training/test_compat.py names it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch.utils.data import DataLoader, Sampler
from transformers import Trainer
from transformers.trainer import TRAINING_ARGS_NAME
from transformers.trainer_utils import TrainOutput
from transformers.utils import PushInProgress

from ..hub import checkpoint_files, upload_copies

PICKLED_ARGUMENTS = TRAINING_ARGS_NAME
_RESULTS = (f"{split}_results.json" for split in ("train", "eval", "predict", "test", "all"))
_PUSHED = ("LICENSE*", *_RESULTS, "training_args.json", "trainer_state.json", "runs/**/*tfevents*")
_FOR_RESUMING = ("*.pt", "*.pth", "*.safetensors", "perturbation.json")

StateDict = dict[str, torch.Tensor]


class TrainerAdapter(Trainer, ABC):
    """Turns `Trainer`'s private methods into the hooks below, which don't change with its version."""

    # compute_loss weights each batch by its share of the optimizer step.
    loss_is_scaled_for_ga = True
    push_in_progress: Any
    _loss_columns: tuple[str, ...] = ()  # batches keep these, although the model doesn't take them

    @abstractmethod
    def _around_training(self, loop: Callable[[], TrainOutput], checkpoint: Path | None) -> TrainOutput: ...

    @abstractmethod
    def _tokenized(self, dataset: Any, is_training: bool) -> Any: ...

    @abstractmethod
    def _own_sampler(self, dataset: Any) -> Sampler[int] | None: ...

    @abstractmethod
    def _clip_gradients(self) -> Any: ...

    @abstractmethod
    def _before_ranking(self, metrics: dict[str, float]) -> None: ...

    @abstractmethod
    def _around_loading(self, load: Callable[[], None], folder: Path) -> None: ...

    @abstractmethod
    def _around_saving(
        self, save: Callable[[StateDict | None], None], folder: Path, state: StateDict | None
    ) -> None: ...

    def save_without_pushing(self, output_dir: str | None = None) -> None:
        """Like `save_model`, which with `push_to_hub` would also upload."""
        self.save_model(output_dir, _internal_call=True)

    def _inner_training_loop(self, *args: Any, resume_from_checkpoint: Any = None, **kwargs: Any) -> TrainOutput:
        # Here, and not in train(), because by now `model_init` has run and a resumed checkpoint's weights are loaded.
        loop = partial(super()._inner_training_loop, *args, resume_from_checkpoint=resume_from_checkpoint, **kwargs)
        return self._around_training(loop, None if resume_from_checkpoint is None else Path(resume_from_checkpoint))

    def _clip_grad_norm(self, model: torch.nn.Module) -> Any:
        return self._clip_gradients()

    def _set_signature_columns_if_needed(self) -> None:
        super()._set_signature_columns_if_needed()
        self._signature_columns += [name for name in self._loss_columns if name not in self._signature_columns]

    def _get_train_sampler(self, train_dataset: Any = None) -> Sampler[int] | None:
        sampler = self._own_sampler(train_dataset)
        return super()._get_train_sampler(train_dataset) if sampler is None else sampler

    def _get_eval_sampler(self, eval_dataset: Any) -> None:
        # Trainer would group by length here too, and return predictions in that order.
        return None

    def _get_dataloader(self, dataset: Any, *args: Any, **kwargs: Any) -> DataLoader[Any]:
        drop_last, is_training = self.args.dataloader_drop_last, kwargs.get("is_training", False)
        # Trainer would leave the last sentences out of evaluation too.
        self.args.dataloader_drop_last = drop_last and is_training
        try:
            loader = super()._get_dataloader(self._tokenized(dataset, is_training), *args, **kwargs)
        finally:
            self.args.dataloader_drop_last = drop_last
        # The loader's own data set has lost the columns that the model doesn't take.
        loader.all_columns = dataset
        return loader

    def get_resumed_dataloader(self, dataloader: Any, num_batches: int) -> DataLoader[Any]:
        # With several processes, the epoch no longer reaches the sampler once the loader is wrapped to skip batches.
        if hasattr(dataloader, "set_epoch"):
            dataloader.set_epoch(int(self.state.epoch))
        return super().get_resumed_dataloader(dataloader, num_batches)

    def _determine_best_metric(self, metrics: dict[str, float], *args: Any, **kwargs: Any) -> bool:
        self._before_ranking(metrics)
        return super()._determine_best_metric(metrics, *args, **kwargs)

    def _load_best_model(self) -> None:
        self.accelerator.wait_for_everyone()
        self._around_loading(super()._load_best_model, Path(self.state.best_model_checkpoint))

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        load = partial(super()._load_from_checkpoint, resume_from_checkpoint, model)
        self._around_loading(load, Path(resume_from_checkpoint))

    def _save(self, output_dir: str | None = None, state_dict: StateDict | None = None) -> None:
        if self.args.should_save:
            folder = Path(output_dir or self.args.output_dir)
            self._around_saving(partial(super()._save, str(folder)), folder, state_dict)

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """Trainer's own would upload all of `output_dir`, where predictions and reports hold the user's text."""
        args, checkpoint, earlier = self.args, Path(checkpoint_folder), self.push_in_progress
        is_busy = earlier is not None and not earlier.is_done()
        if not self.is_world_process_zero() or args.hub_strategy == "end" or (is_busy and not args.hub_always_push):
            return
        self.callback_handler.on_push_begin(args, self.state, self.control)
        message = f"Training in progress, step {self.state.global_step}"
        jobs = [self._upload([Path(args.output_dir), checkpoint], message)]
        if place := {"checkpoint": "last-checkpoint", "all_checkpoints": checkpoint.name}.get(args.hub_strategy):
            files = checkpoint_files(checkpoint, [*_PUSHED, *_FOR_RESUMING])
            options = {"token": args.hub_token, "revision": args.hub_revision, "path_in_repo": place}
            jobs.append(upload_copies(files, self.hub_model_id, commit_message=f"{message}, checkpoint", **options))
        self.push_in_progress = PushInProgress([*(earlier.jobs if is_busy else []), *jobs])

    def _upload(self, folders: list[Path], message: str | None, token: Any = None, revision: Any = None) -> Future[Any]:
        """A file of a later folder replaces one of the same name."""
        files = {name: file for folder in folders for name, file in checkpoint_files(folder, _PUSHED).items()}
        options = {"token": token or self.args.hub_token, "revision": revision or self.args.hub_revision}
        return upload_copies(files, self.hub_model_id, commit_message=message, **options)
