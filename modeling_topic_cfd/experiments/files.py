"""The files in a cell's folder."""

import json
from pathlib import Path
from typing import Any

from ..whole_files import write_atomically

JOB_FILE = "job.json"
LOCK_FILE = ".lock"
LOG_FILE = "log.txt"
MODEL_FOLDER = "model"
RESULT_FILE = "result.json"


def write_json(path: Path, content: Any) -> None:
    write_atomically(path, (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode())
