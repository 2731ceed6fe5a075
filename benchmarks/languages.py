"""How well and how fast languages are identified, on real reviews.

python -m benchmarks.languages --data-dir DATA

DATA/reviews and DATA/feedback hold the corpora (see recipes/README.md). A review is taken to be in the language of its
corpus. The identifier's settings were chosen on other corpora.
"""

import argparse
import gzip
import json
import time
from collections import Counter
from pathlib import Path
from typing import Any

from modeling_topic_cfd.text.language import IDENTIFIER, UNDETERMINED, identify_language

from .common import save_result

CORPORA = (
    *("en-alexa", "en-clothing", "en-instruments", "en-webis-cls", "de-webis-cls", "fr-webis-cls", "ja-webis-cls"),
    *("ko-nsmc", "pt-b2w", "zh-shopping"),
)
APPS = (
    *("en-discord-app", "de-corona-warn-app", "fr-stopcovid-app", "it-immuni-app", "pt-shopping-apps"),
    *("ko-daangn-market-app", "zh-soul-knight-game"),
)
SHORT = 40  # characters
# There are no whole reviews in these languages, only translated sentences.
TRANSLATED, TRANSLATIONS = ("es", "nl"), "parallel-mabsa"


def texts_of(folder: Path, corpus: str, field: str = "text") -> list[str]:
    with gzip.open(folder / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [text for line in lines if (text := json.loads(line).get(field))]


def measure(texts: list[str], language: str) -> dict[str, Any]:
    start = time.process_time()
    codes = list(map(identify_language, texts))
    seconds = time.process_time() - start
    return {
        "mean_characters": round(sum(map(len, texts)) / len(texts)),
        "documents_per_cpu_second": round(len(texts) / seconds),
        "short": tally([code for code, text in zip(codes, texts, strict=True) if len(text) < SHORT], language),
        "long": tally([code for code, text in zip(codes, texts, strict=True) if len(text) >= SHORT], language),
    }


def tally(codes: list[str], language: str) -> dict[str, Any]:
    found = Counter(codes)
    right, undetermined = found.pop(language, 0), found.pop(UNDETERMINED, 0)
    return {"documents": len(codes), "right": right, "undetermined": undetermined, "other": dict(found.most_common())}


def measure_all(data: Path) -> dict[str, Any]:
    identify_language("Loading is not timed.")
    reviews = data / "reviews"
    results = {corpus: measure(texts_of(reviews, corpus), corpus[:2]) for corpus in CORPORA}
    results |= {f"{code}-{TRANSLATIONS}": measure(texts_of(reviews, TRANSLATIONS, code), code) for code in TRANSLATED}
    return results | {corpus: measure(texts_of(data / "feedback", corpus), corpus[:2]) for corpus in APPS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    save_result("languages", {"identifier": IDENTIFIER, "corpora": measure_all(parser.parse_args().data_dir)})


if __name__ == "__main__":
    main()
