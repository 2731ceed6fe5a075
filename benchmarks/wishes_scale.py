"""Time and memory of `topic-cfd wishes` as the finds grow.

    python -m benchmarks.wishes_scale --data-dir DATA

The finds are those of data/wishes.csv, drawn again and again. Real files keep bringing new subjects, which cost the
most, so every fourth find asks for two random words of the reviews. Each size runs in a process of its own.
"""

import argparse
import random
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from modeling_topic_cfd.commands.wishes import wishes
from modeling_topic_cfd.options import WishesOptions

from .common import peak_megabytes, save_result
from .wishes import TEST, TUNING, labelled_finds, reviews, write_detections

SIZES = (10_000, 25_000, 100_000)


def write_file(path: Path, size: int, data_dir: Path) -> None:
    real = [(find["text"], find["antecedent"]) for name in (TUNING, TEST) for find in labelled_finds(name, data_dir)]
    texts = [review["text"] for review in reviews(TEST, data_dir)]
    words, draw = sorted(set(re.findall(r"\b[a-z]{4,9}\b", " ".join(texts)))), random.Random(0)
    finds = (
        draw.choice(real) if row % 4 else ("I wish it had a {} {}.".format(*draw.sample(words, 2)), None)
        for row in range(size)
    )
    write_detections(path, finds, texts[::4])


def run(path: Path) -> dict[str, float]:
    started = time.process_time()
    groups = len(wishes(WishesOptions(path, output=path.with_name("wishes.jsonl"))).wishes)
    return {"cpu_seconds": round(time.process_time() - started, 1), "megabytes": peak_megabytes(), "groups": groups}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path, required=True)
    data_dir, results = parser.parse_args().data_dir, {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as process:
            write_file(path := Path(folder) / "found.jsonl", size, data_dir)
            results[size] = process.submit(run, path).result()
        print(size, results[size], flush=True)
    save_result("wishes_scale", {"finds": results})


if __name__ == "__main__":
    main()
