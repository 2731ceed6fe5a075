"""The stock pipeline, our own and our engines on the same distinct sentences, each in a fresh process."""

import multiprocessing
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from ..common import BASE_ENCODER, peak_megabytes
from .matrix_rates import ENCODER_WEIGHTS

STOCK_BATCH_SIZES = (1, 2, 4, 8, 16, 32)
_SENTENCES_TO_CHOOSE_ON = 48
_SENTENCES_FOR_LATENCY = 30
_SENTENCES_ALONE = 200
_RATE_OF = dict.fromkeys(("stock", "pipeline", "torch"), "torch float32") | {
    "onnx": "onnx float32",
    "int8": "onnx int8",
}


def measure(data: dict[str, list[Any]], model: str, rates: dict[str, int]) -> dict[str, Any]:
    from sklearn.metrics import matthews_corrcoef
    from transformers import AutoTokenizer

    from modeling_topic_cfd import Detector

    labels = dict(zip((text.strip() for text in data["text"]), data["label"], strict=True))
    texts = list(labels)
    tokens = np.mean([len(row) for row in AutoTokenizer.from_pretrained(model)(texts)["input_ids"]])
    chosen = Detector(model).engine  # which also converts, so that no timing includes that
    results = {}
    for name in _RATE_OF:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            results[name] = pool.submit(_run, name, model, texts, time.time()).result()
    reference = np.array(results["torch"]["probabilities"])
    for name, found in results.items():
        found["speed_ratio"] = found["sentences_per_second"] / results["stock"]["sentences_per_second"]
        gigaflops = found["sentences_per_second"] * tokens * 2 * ENCODER_WEIGHTS / 1e9
        found["share_of_matrix_rate"] = gigaflops / rates[_RATE_OF[name]]
        if name != "stock":
            probabilities = np.array(found.pop("probabilities"))
            found["largest_difference_from_torch"] = np.abs(probabilities - reference).max()
            found["labels_equal_to_torch"] = ((probabilities >= 0.5) == (reference >= 0.5)).mean()
            found["mcc"] = matthews_corrcoef(list(labels.values()), probabilities >= 0.5)
    return {"sentences": len(texts), "tokens_per_sentence": tokens, "auto": chosen, **results}


def _run(name: str, model: str, texts: list[str], launched: float) -> dict[str, Any]:
    classify: Callable[..., Any]
    if name == "stock":
        from transformers import pipeline

        classify = pipeline("text-classification", model=BASE_ENCODER, device="cpu")
    elif name == "pipeline":
        from transformers import pipeline

        from modeling_topic_cfd import TopicCausalForSequenceClassification

        # As an object, so that the pipeline is today's and not the checkpoint's copy.
        opened = TopicCausalForSequenceClassification.from_pretrained(model)
        classify = pipeline("counterfactual-detection", model=opened, tokenizer=model, device="cpu")
    else:
        from modeling_topic_cfd import Detector

        classify = partial(Detector(model, engine=name, device="cpu").detect, split=False)
    classify(texts[:1])
    found: dict[str, Any] = {"start_up_seconds": time.time() - launched}
    alone = [_seconds(classify, [text])[0] for text in texts[:_SENTENCES_FOR_LATENCY]]
    found["median_latency_ms"] = 1000 * statistics.median(alone)
    if name == "stock":
        sample = texts[:_SENTENCES_TO_CHOOSE_ON]
        found["batch_size"] = min(STOCK_BATCH_SIZES, key=lambda size: _seconds(classify, sample, batch_size=size)[0])
        found["sentences_per_second"] = len(texts) / _seconds(classify, texts, batch_size=found["batch_size"])[0]
        return found | {"peak_megabytes": peak_megabytes()}
    if name == "int8":
        singly = np.array([classify(text)[0]["probability"] for text in texts[:_SENTENCES_ALONE]])
        classify(texts)  # It opens the exact graph when a sentence first needs it.
    seconds, results = _seconds(classify, texts)
    found |= {"sentences_per_second": len(texts) / seconds, "peak_megabytes": peak_megabytes()}
    found["probabilities"] = [result["probability"] for result in results]
    if name == "int8":
        batched = np.array(found["probabilities"][:_SENTENCES_ALONE])
        changes = np.abs(singly - batched)
        found["alone_against_batched"] = {
            "median_change": np.median(changes),
            "largest_change": changes.max(),
            "labels_changed": int(((singly >= 0.5) != (batched >= 0.5)).sum()),
        }
    return found


def _seconds(classify: Callable[..., Any], texts: list[str], **options: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    results = classify(texts, **options)
    return time.perf_counter() - started, results
