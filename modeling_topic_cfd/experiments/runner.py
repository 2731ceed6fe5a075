"""Running the cells of an experiment one after another."""

import logging
import os
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import InputError
from ..training.script.run_options import as_flags, parse_options
from .comparison import finished_results, write_tables
from .finished_runs import (
    JOB_FILE,
    LOCK_FILE,
    LOG_FILE,
    MODEL_FOLDER,
    RESULT_FILE,
    Job,
    file_digests,
    read_job,
    read_result,
    write_json,
)
from .plan import Cell, Plan
from .tuning import tuned

logger = logging.getLogger(__name__)


def run_experiment(plan: Plan, output: Path, data_dir: str | None, keep_models: bool) -> list[str]:
    """Gives the names of the cells that failed. The tables are written again after every cell."""
    results = finished_results(plan, output)
    for planned in plan.cells:
        if cell := tuned(planned, plan, results):
            _check(cell, _job(cell, data_dir, keep_models), output / cell.name)
    output.mkdir(parents=True, exist_ok=True)
    failed = []
    try:
        with FileLock(output / LOCK_FILE, timeout=0):
            write_tables(plan, output)
            for number, planned in enumerate(plan.wanted, 1):
                folder = output / planned.name
                if (folder / RESULT_FILE).exists():
                    continue
                logger.info(f"{number}/{len(plan.wanted)} {planned.name}")
                if not (cell := tuned(planned, plan, finished_results(plan, output))):
                    logger.warning("It has to wait for a trial that failed.")
                    continue
                if problem := _run(_job(cell, data_dir, keep_models), folder):
                    logger.warning(f"It failed: {problem}\nIts log is {folder / LOG_FILE}.")
                    failed.append(cell.name)
                write_tables(plan, output)
    except Timeout:
        raise InputError(f"Another experiment is running in {output}. Wait for it, or name another folder.") from None
    return failed


def _job(cell: Cell, data_dir: str | None, keep_model: bool) -> Job:
    options = {"model_name_or_path": cell.encoder, "seed": cell.seed, "disable_tqdm": True}
    options |= {"do_train": True, "do_eval": True, "do_predict": True, **cell.settings}
    if data_dir is not None:
        options["data_dir"] = data_dir
    return {"cell": asdict(cell), "options": options, "keep_model": keep_model}


def _check(cell: Cell, job: Job, folder: Path) -> None:
    """A mistake in the last cell is reported before the first one starts."""
    try:
        parse_options(as_flags(job["options"] | {"output_dir": str(folder)}))
    except InputError as error:
        raise InputError(f"{cell.name}: {error}") from None
    if (result := read_result(folder)) and result["settings"] != cell.settings:
        raise InputError(
            f"{folder} was run with other settings. Delete it, rename the system, or name another --output."
        )
    then = result.get("file_digests", {}) if result else {}
    for name, digest in file_digests({name: cell.settings[name] for name in then}).items():
        if digest != then[name]:
            raise InputError(
                f"{cell.settings[name]} has changed since {folder} was run. Delete that, or name another --output."
            )


def _run(job: Job, folder: Path) -> str | None:
    """In its own process, so that running out of memory fails one cell. Gives the reason of a failure."""
    folder.mkdir(exist_ok=True)
    try:
        # A cell's process outlives a killed experiment, and holds this until it ends.
        with FileLock(folder / LOCK_FILE):
            earlier = folder / JOB_FILE
            if earlier.exists() and Cell(**read_job(folder)["cell"]) != Cell(**job["cell"]):
                shutil.rmtree(folder / MODEL_FOLDER, ignore_errors=True)  # unfinished, and of other settings
            write_json(earlier, job)
        with (folder / LOG_FILE).open("ab") as log:
            command = [sys.executable, "-m", f"{__package__}.cell", os.fspath(folder)]
            status = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log).returncode
    except OSError as error:
        return str(error)
    if status < 0:
        return f"its process was ended by signal {-status}, perhaps for lack of memory."
    if not status:
        return None
    return (folder / LOG_FILE).read_text("utf-8", "replace").strip().rpartition("\n")[2] or "no message."
