"""What the report of many reviews costs to write, and to open, search and correct in Chromium. For Linux.

The models are left out: the asks are made up, and saved groups say where each belongs.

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
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from modeling_topic_cfd.detections.detections import Detections
from modeling_topic_cfd.model.asks import PRODUCT, REQUEST, Ask
from modeling_topic_cfd.options import ReportOptions
from modeling_topic_cfd.reports.analysis import Analysis
from modeling_topic_cfd.reports.detection_report import detection_report

from .common import REPOSITORY, save_result

SENTENCES_PER_REVIEW = 3
SHARE_ASKING = 0.25  # of the reviews
REVIEWS_PER_WISH = 50
ASK = re.compile(r"Please add (a feature (\d+) in wording \d+)")
# The process measures itself, because a child's peak memory as its parent sees it starts at the parent's.
MEASURED_COMMAND = "import sys; from benchmarks.report_size import write_report; write_report(sys.argv[1])"
STEPS = {
    "first_search": "search.value = 'cord'; search.dispatchEvent(new Event('input'))",
    "next_search": "search.value = 'アプリ'; search.dispatchEvent(new Event('input'))",
    "open_wish": "document.querySelector('.top a').click()",
    "correct": "document.getElementById('drop').click()",
}


class MadeUpModels:
    encoder_name = "made-up"
    reader = SimpleNamespace(checkpoint=SimpleNamespace(origin=None))

    def asks(self, sentences: Iterable[str], count: int) -> Iterator[list[Ask]]:
        return ([Ask(*ask.span(1), PRODUCT, REQUEST, 0.9)] if ask else [] for ask in map(ASK.match, sentences))

    def vectors(self, phrases: Sequence[str]) -> np.ndarray:
        vectors = np.random.default_rng(0).normal(size=(len(phrases), 64))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def detections(reviews: int) -> Iterator[dict[str, Any]]:
    """The example reviews' sentences in three languages, and asks of which a few are common and most are rare."""
    with (REPOSITORY / "examples" / "data" / "reviews.csv").open(encoding="utf-8") as file:
        sentences = [part for row in csv.DictReader(file) for part in re.split(r"(?<=[.!?]) ", row["review"])]
    draw = random.Random(0)
    for row in range(reviews):
        columns = {"id": f"r{row}", "product": f"p{draw.randrange(50)}", "stars": draw.randint(1, 5)}
        columns["author"] = f"u{draw.randrange(reviews // 2)}"
        columns["date"] = str(date(2024, 1, 1) + timedelta(draw.randrange(730)))
        texts = [f"{draw.choice(sentences)} {row % 1000}" for _ in range(SENTENCES_PER_REVIEW)]
        if draw.random() < SHARE_ASKING:
            wish = int((reviews / REVIEWS_PER_WISH) ** draw.random())
            texts[1] = f"Please add a feature {wish} in wording {draw.randrange(100)}, {texts[1]}"
        for place, text in enumerate(texts):
            found = draw.random() < 0.02
            yield {
                **{"row": row, "sentence": text, "start": 400 * place, "end": 400 * place + len(text), "topic": 0},
                **{"label": "counterfactual" if found else "not-counterfactual", "probability": 0.01 + 0.9 * found},
                **columns,
            }


def write_report(found: str) -> None:
    detections, phrases = Detections(found), defaultdict[str, dict[str, int]](dict)
    for batch in detections.table["sentence"].chunks:
        for ask in filter(None, map(ASK.match, batch.to_pylist())):
            phrases[f"{PRODUCT}-{ask[2]}"][ask[1]] = 1
    groups = {"groups": {key: {"name": next(iter(own))} for key, own in phrases.items()}, "phrases": phrases}
    options = ReportOptions(found, groups=groups)
    page = detection_report(Analysis.of(detections, options, MadeUpModels()), options)  # type: ignore[arg-type]
    Path(found).with_suffix(".html").write_text(page, "utf-8")
    print(time.process_time(), Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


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
        sizes = browser.run("const { asks, groups } = modules.data.ranking; return [asks.group.length, groups.length]")
        for script in STEPS.values():
            browser.run(script)
            totals.append(busy_seconds())
    steps = zip(("open", *STEPS), totals, [0, *totals], strict=False)
    seconds = {f"{name}_cpu_seconds": round(end - start, 3) for name, end, start in steps}
    return {"asks": sizes[0], "groups": sizes[1], "table": table} | seconds


def measure(reviews: int, folder: Path) -> dict[str, Any]:
    found, page = folder / "found.jsonl", folder / "found.html"
    with found.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in detections(reviews))
    seconds, peak_kilobytes = subprocess.check_output(
        [sys.executable, "-c", MEASURED_COMMAND, found], text=True
    ).split()
    return {
        "reviews": reviews,
        "input_megabytes": round(found.stat().st_size / 1e6),
        "write_cpu_seconds": round(float(seconds), 1),
        "peak_memory_megabytes": round(int(peak_kilobytes) * 1024 / 1e6),
        "page_megabytes": round(page.stat().st_size / 1e6, 1),
    } | in_browser(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, nargs="+", default=[1_000_000])
    with tempfile.TemporaryDirectory() as folder:
        reports = [measure(count, Path(folder)) for count in parser.parse_args().reviews]
    save_result("report_size", {"reports": reports})


if __name__ == "__main__":
    main()
