"""Does the fast training path cost accuracy? Validation MCC on amcd-en, tuned and plain, over three seeds.

python -m benchmarks.tuned_accuracy --data_dir DATA --work_dir RUNS
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

from .common import REPOSITORY, SMALL_ENCODER, save_result

SEEDS = (1, 2, 3)
EPOCHS = 2
PATHS = {
    "plain": "--train_sampling_strategy random --train_embeddings --fast_dropout false --fast_bf16 false",
    "tuned": "",
}


def validation_mcc(flags: str, folder: Path, data_dir: str | None) -> float:
    """A finished run is not repeated."""
    if not (folder / "eval_results.json").exists():
        command = [sys.executable, str(REPOSITORY / "run_cfd.py"), "--output_dir", str(folder), *flags.split()]
        command += f"--model_name_or_path {SMALL_ENCODER} --dataset_name amcd-en --do_train --do_eval".split()
        subprocess.run(command + (["--data_dir", data_dir] if data_dir else []), check=True)
    return json.loads((folder / "eval_results.json").read_text())["eval_mcc"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir")
    parser.add_argument("--work_dir", type=Path, required=True)
    options = parser.parse_args()
    results = {}
    for path, flags in PATHS.items():
        scores = [
            validation_mcc(
                f"{flags} --seed {seed} --num_train_epochs {EPOCHS}",
                options.work_dir / f"{path}-{seed}",
                options.data_dir,
            )
            for seed in SEEDS
        ]
        results[path] = {"mcc": scores, "mean": statistics.mean(scores), "deviation": statistics.stdev(scores)}
    save_result("tuned_accuracy", {"encoder": SMALL_ENCODER, "seeds": SEEDS, "epochs": EPOCHS, **results})


if __name__ == "__main__":
    main()
