"""What a report of a large detection output costs to write, and to open and search in Chromium. For Linux.

python -m benchmarks.report_size
"""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from importlib import import_module
from pathlib import Path
from typing import Any

from .common import REPOSITORY, save_result

SHARE_FOUND = 0.06  # enough to fill the table at a million rows
SENTENCES_PER_DOCUMENT = 4
TOPICS = 15
# The process measures itself, because a child's peak memory as its parent sees it starts at the parent's.
MEASURED_COMMAND = """
import pathlib, sys, time
from modeling_topic_cfd.cli.main import main
assert main(sys.argv[1:]) == 0
print(time.process_time(), pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def detections(count: int) -> Iterator[dict[str, Any]]:
    """The example reviews' sentences in three languages, with random verdicts, spans and columns."""
    with (REPOSITORY / "examples" / "data" / "reviews.csv").open(encoding="utf-8") as file:
        sentences = [part for row in csv.DictReader(file) for part in re.split(r"(?<=[.!?]) ", row["review"])]
    draw = random.Random(0)
    for index in range(count):
        row, place = divmod(index, SENTENCES_PER_DOCUMENT)
        if not place:
            columns = {"id": f"r{row}", "product": f"p{draw.randrange(500)}", "stars": draw.randint(1, 5)}
            columns["author"] = f"u{draw.randrange(count // 10)}"
            columns["date"] = str(date(2024, 1, 1) + timedelta(draw.randrange(730)))
        sentence, start, found = f"{draw.choice(sentences)} {index}", 200 * place, draw.random() < SHARE_FOUND
        half = len(sentence) // 2
        yield {
            **{"row": row, "sentence": sentence, "start": start, "end": start + len(sentence)},
            "label": "counterfactual" if found else "not-counterfactual",
            **{"probability": (found + draw.random()) / 2, "topic": draw.randrange(TOPICS), "consequent": None},
            "antecedent": {"text": sentence[:half], "start": start, "end": start + half} if found else None,
            **columns,
        }


def in_browser(page: Path) -> dict[str, Any]:
    """Processor seconds of the page's main thread."""
    with import_module("tests.support.browser").Browser() as browser:
        browser.devtools("Performance.enable", timeDomain="threadTicks")

        def busy_seconds() -> float:
            browser.run("return new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            metrics = browser.devtools("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        browser.open(page)
        totals, table = [busy_seconds()], browser.texts("#status")[0]
        for query in ("battery", "バッテリー"):
            browser.run("search.value = arguments[0]; search.dispatchEvent(new Event('input'))", query)
            totals.append(busy_seconds())
    steps = zip(("open", "first_search", "next_search"), totals, [0, *totals], strict=False)
    return {"table": table} | {f"{name}_cpu_seconds": round(end - start, 3) for name, end, start in steps}


def measure(count: int, folder: Path) -> dict[str, Any]:
    found, page = folder / "found.jsonl", folder / "found.html"
    with found.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in detections(count))
    command = [sys.executable, "-c", MEASURED_COMMAND, "report", "--no-wishes", str(found)]
    seconds, peak_kilobytes = subprocess.check_output(command, text=True).split()
    return {
        "rows": count,
        "input_megabytes": round(found.stat().st_size / 1e6),
        "write_cpu_seconds": round(float(seconds), 1),
        "peak_memory_megabytes": round(int(peak_kilobytes) * 1024 / 1e6),
        "page_megabytes": round(page.stat().st_size / 1e6, 1),
    } | in_browser(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    with tempfile.TemporaryDirectory() as folder:
        save_result("report_size", {"reports": [measure(count, Path(folder)) for count in parser.parse_args().rows]})


if __name__ == "__main__":
    main()
