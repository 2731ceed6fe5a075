"""`export`: an ordinary checkpoint, or an ONNX graph that needs neither torch nor this package."""

import shutil
import tempfile
from pathlib import Path

from huggingface_hub import HfApi

from ..errors import InputError, first_line
from ..hub import CARD_FILE, checkpoint_files, files_in, require_private
from ..inference.checkpoint import Checkpoint
from ..inference.engines.choice import require_onnx
from ..options import ExportOptions
from ..outputs.replacing import check_new_folder

_MODEL_MARKS = {"config.json", "model.onnx"}


def export(options: ExportOptions) -> Path | str:
    """Gives the folder, or the repository's address."""
    if options.output is None:
        return _to_hub(options)
    if options.private or options.overwrite:
        raise InputError("--private and --overwrite are for --push-to-hub. Leave them out.")
    # The folder is filled only once everything is written and, for ONNX, checked against the checkpoint.
    check_new_folder(options.output)
    output = options.output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=f".{output.name}-") as scratch:
        _write(options, Path(scratch))
        output.mkdir(exist_ok=True)
        for file in Path(scratch).iterdir():
            file.rename(output / file.name)
    return options.output


def _to_hub(options: ExportOptions) -> str:
    hub, repository, private = HfApi(), options.push_to_hub, options.private
    with tempfile.TemporaryDirectory() as scratch:
        _write(options, Path(scratch))
        try:
            address = hub.create_repo(repository, private=private or None, exist_ok=True)
            if private:
                require_private(address.repo_id)
            # A new repository may have a card already, which holds no more than its licence.
            taken = (_MODEL_MARKS | {file.name for file in Path(scratch).iterdir()}) - {CARD_FILE}
            if not options.overwrite and taken & set(hub.list_repo_files(address.repo_id)):
                raise InputError(f"{address.repo_id} already holds a model. Name another, or add --overwrite.")
            hub.upload_folder(repo_id=address.repo_id, folder_path=scratch, commit_message="Upload with topic-cfd")
        except InputError:
            raise
        except Exception as error:  # The client raises its own errors, the network library's and ValueError.
            raise InputError(
                f"Cannot push to {repository}: {first_line(error)}.\nCheck the name, and run `hf auth login`."
            ) from error
    return str(address)


def _write(options: ExportOptions, folder: Path) -> None:
    checkpoint, as_onnx = Checkpoint.open(options.model, whole=True).alone("exported"), options.format == "onnx"
    if as_onnx:
        require_onnx()
        from ..inference.engines.conversion import convert

        if problem := convert(checkpoint, folder, with_int8=False)["onnx"].problem:
            raise InputError(f"{checkpoint.folder} has no faithful ONNX form: {problem}.")
    # The card has the terms of use, so it goes with either form.
    for file in files_in(checkpoint.folder, [CARD_FILE]) if as_onnx else checkpoint_files(checkpoint.folder).values():
        shutil.copyfile(file, folder / file.name)
