"""Guarding --output_dir: a finished model is never replaced unasked, and an unfinished run carries on."""

import json
import logging
import shutil
import tempfile
from itertools import filterfalse
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...evaluation.run_folder import PREDICTIONS_FILE, SPLITS, STATE_FILE, checkpoints_in, results_file
from ...hub import CHECKPOINT_FILES, files_in
from ...model import ensemble_file
from ...model.ensemble_file import ENSEMBLE_FILE
from ...outputs.keeping import KEPT, keep_unless_own

logger = logging.getLogger(__name__)

# Trainer uploads no file whose name starts with an underscore.
_UNFINISHED = "_unfinished_run.json"
_RUN_FILES = (STATE_FILE, "training_args.*", *(f"{split}_results.json" for split in (*SPLITS, "all")))
_LATEST = ("true", "last", "latest")


class OutputFolder:
    def __init__(self, path: str) -> None:
        self.path = Path(path)
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"--output_dir {path} is a file. Name a folder.")

    def checkpoint_to_resume(self, settings: dict[str, Any], requested: str | None, overwrite: bool) -> Path | None:
        """Where training starts from. Raises if it would destroy something that wasn't given up."""
        marker = self.path / _UNFINISHED
        protect_finished_model(self.path, overwrite)
        complete = [folder for folder in checkpoints_in(self.path) if _is_complete(folder)]
        if requested and requested.lower() not in (*_LATEST, "false"):
            if not _is_complete(Path(requested)):
                raise InputError(f"--resume_from_checkpoint {requested} is not a complete checkpoint-N folder.")
            return Path(requested)
        if requested and requested.lower() in _LATEST:
            if not complete:
                raise InputError(f"{self.path} has no checkpoint to resume. Leave out --resume_from_checkpoint.")
            return complete[-1]
        if overwrite or not complete:
            return None
        if changed := changed_settings(marker, settings):
            reason = f"whose {changed[0]} was different" if marker.exists() else "whose settings are unknown"
            raise InputError(
                f"{self.path} holds an unfinished run {reason}. Add --resume_from_checkpoint last to carry on "
                "all the same, or --overwrite_output_dir to start again."
            )
        return complete[-1]

    def begin(self, settings: dict[str, Any], resuming: bool) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        if not (self.path / _UNFINISHED).exists() and not is_finished(self.path):
            # No run has been here, so what bears a checkpoint's names is someone's own, such as a config.json.
            code = [file.name for file in Path(ensemble_file.__file__).parent.glob("[!_]*.py")]
            for file in files_in(self.path, [*CHECKPOINT_FILES, *code, *_RUN_FILES]):
                keep_unless_own(file)
            for folder in filterfalse(_is_complete, checkpoints_in(self.path)):
                (self.path / KEPT).mkdir(exist_ok=True)
                kept = folder.rename(Path(tempfile.mkdtemp(dir=self.path / KEPT), folder.name))
                logger.warning(f"{folder} is no checkpoint of this run, so it is kept as {kept}.")
        for folder in checkpoints_in(self.path):
            if not resuming or not _is_complete(folder):
                shutil.rmtree(folder)
        (self.path / _UNFINISHED).write_text(json.dumps(settings, indent=2, default=str))

    def remove_old_results(self) -> None:
        keep_unless_own(self.path / PREDICTIONS_FILE)
        for name in (PREDICTIONS_FILE, ENSEMBLE_FILE):
            (self.path / name).unlink(missing_ok=True)
        for split in (*SPLITS, "all"):
            results_file(self.path, split).unlink(missing_ok=True)

    def finish(self) -> None:
        (self.path / _UNFINISHED).unlink()


def is_finished(folder: Path) -> bool:
    model_files = files_in(folder, ("model*.safetensors", "pytorch_model*.bin", ENSEMBLE_FILE))
    return bool(model_files) and not (folder / _UNFINISHED).exists()


def protect_finished_model(folder: Path, overwrite: bool) -> None:
    if is_finished(folder) and not overwrite:
        raise InputError(f"{folder} holds a finished model. Name another --output_dir, or add --overwrite_output_dir.")


def changed_settings(marker: Path, settings: dict[str, Any]) -> list[str]:
    """The names of those that the run which wrote `marker` didn't have."""
    earlier = json.loads(marker.read_text()) if marker.exists() else {}
    return [name for name, value in json.loads(json.dumps(settings, default=str)).items() if earlier.get(name) != value]


def _is_complete(checkpoint: Path) -> bool:
    """Trainer writes its state last."""
    try:
        return bool(json.loads((checkpoint / STATE_FILE).read_text()))
    except (OSError, ValueError):
        return False
