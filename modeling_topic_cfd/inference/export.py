"""A model for use elsewhere: an ordinary checkpoint, or an ONNX graph that needs neither torch nor this package."""

import os
import shutil
import tempfile
from pathlib import Path

from huggingface_hub import HfApi

from ..errors import InputError, first_line
from ..hub import CARD_FILE, checkpoint_files, files_in, require_private
from .checkpoint import Checkpoint
from .engines.choice import require_onnx

_MODEL_MARKS = {"config.json", "model.onnx"}

Model = str | os.PathLike[str] | None


def export_to_folder(model: Model, output: Path, as_onnx: bool) -> None:
    """`output` is filled only once everything is written and, for ONNX, checked against the checkpoint."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} exists and is not an empty folder. Name a new one.")
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=f".{output.name}-") as scratch:
        _write(Checkpoint.open(model, whole=True), Path(scratch), as_onnx)
        output.mkdir(exist_ok=True)
        for file in Path(scratch).iterdir():
            file.rename(output / file.name)


def export_to_hub(model: Model, repository: str, as_onnx: bool, private: bool, overwrite: bool) -> str:
    """Gives the repository's address."""
    hub = HfApi()
    with tempfile.TemporaryDirectory() as scratch:
        _write(Checkpoint.open(model, whole=True), Path(scratch), as_onnx)
        try:
            address = hub.create_repo(repository, private=private or None, exist_ok=True)
            if private:
                require_private(address.repo_id)
            # A new repository may have a card already, which holds no more than its licence.
            taken = (_MODEL_MARKS | {file.name for file in Path(scratch).iterdir()}) - {CARD_FILE}
            if not overwrite and taken & set(hub.list_repo_files(address.repo_id)):
                raise InputError(f"{address.repo_id} already holds a model. Name another, or add --overwrite.")
            hub.upload_folder(repo_id=address.repo_id, folder_path=scratch, commit_message="Upload with topic-cfd")
        except InputError:
            raise
        except Exception as error:  # The client raises its own errors, the network library's and ValueError.
            raise InputError(
                f"Cannot push to {repository}: {first_line(error)}.\nCheck the name, and run `hf auth login`."
            ) from error
    return str(address)


def _write(checkpoint: Checkpoint, folder: Path, as_onnx: bool) -> None:
    checkpoint.alone("exported")
    if as_onnx:
        require_onnx()
        from .engines.conversion import convert

        if problem := convert(checkpoint, folder, with_int8=False)["onnx"].problem:
            raise InputError(f"{checkpoint.folder} has no faithful ONNX form: {problem}.")
    # The card has the terms of use, so it goes with either form.
    for file in files_in(checkpoint.folder, [CARD_FILE]) if as_onnx else checkpoint_files(checkpoint.folder).values():
        shutil.copyfile(file, folder / file.name)
