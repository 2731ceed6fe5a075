"""How well and how fast languages are identified, on real reviews.

python -m benchmarks.languages --data-dir DATA

DATA/reviews holds the corpora (see recipes/README.md). A review is taken to be in the language of its corpus.
"""

import argparse
import gzip
import json
import time
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any

from modeling_topic_cfd.text.language import UNDETERMINED, identify_language

from .common import save_result

CORPORA = (
    *("en-alexa", "en-clothing", "en-instruments", "en-webis-cls", "de-webis-cls", "fr-webis-cls", "ja-webis-cls"),
    *("ko-nsmc", "pt-b2w", "zh-shopping"),
)
# There are no whole reviews in these languages, only translated sentences.
TRANSLATED, TRANSLATIONS = ("es", "nl"), "parallel-mabsa"


def texts_of(folder: Path, corpus: str, field: str = "text") -> list[str]:
    with gzip.open(folder / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [text for line in lines if (text := json.loads(line).get(field))]


def measure(texts: list[str], language: str) -> dict[str, Any]:
    start = time.process_time()
    found = Counter(map(identify_language, texts))
    seconds = time.process_time() - start
    right, undetermined = found.pop(language), found.pop(UNDETERMINED, 0)
    return {
        "documents": len(texts),
        "mean_characters": round(sum(map(len, texts)) / len(texts)),
        "right": right,
        "undetermined": undetermined,
        "other": dict(found.most_common()),
        "documents_per_cpu_second": round(len(texts) / seconds),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    folder = parser.parse_args().data_dir / "reviews"
    results = {corpus: measure(texts_of(folder, corpus), corpus.partition("-")[0]) for corpus in CORPORA}
    results |= {f"{code}-{TRANSLATIONS}": measure(texts_of(folder, TRANSLATIONS, code), code) for code in TRANSLATED}
    save_result("languages", {"pycld2": version("pycld2"), "corpora": results})


if __name__ == "__main__":
    main()
