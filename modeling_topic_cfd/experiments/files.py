"""The files in a cell's folder."""

import json
from pathlib import Path
from typing import Any

JOB_FILE = "job.json"
LOCK_FILE = ".lock"
LOG_FILE = "log.txt"
MODEL_FOLDER = "model"
RESULT_FILE = "result.json"


def write_json(path: Path, content: Any) -> None:
    """A killed process leaves the old file or the new one, never a part."""
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    partial.replace(path)
