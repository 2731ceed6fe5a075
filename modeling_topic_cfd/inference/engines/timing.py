"""Timing engines against each other, once for each model and machine."""

import logging
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter

import xxhash

from ...cache import built_once
from ..decision import Decision
from .base import Engine
from .fidelity import probe_sentences
from .machine import processor, usable_threads

logger = logging.getLogger(__name__)

_SENTENCES, _ROUNDS = 32, 3
# A smaller lead may be noise, and is not worth less exact scores or a slower start.
_CLEAR_LEAD = 1.05

Speeds = dict[str, float]  # sentences a second, by engine


def cached_speeds(model: str, names: Sequence[str], open_named: Callable[[str], Engine]) -> Speeds:
    """`model` changes whenever the converted model or ONNX Runtime does."""

    def measure(_: object) -> Speeds:
        logger.info("Timing the engines. This happens once for each model and machine.")
        return measure_speeds({name: open_named(name) for name in names})

    # Each case is an owner, so that machines that share a cache don't replace each other's timings.
    case = xxhash.xxh3_128_hexdigest(f"{model} {names} {processor()} {usable_threads()}".encode())
    return built_once("timings", case, "speeds", measure)[1]


def measure_speeds(engines: Mapping[str, Engine]) -> Speeds:
    """They take turns and each one's best round counts, so warming up and a passing load decide nothing."""
    sentences = _typical_sentences(next(iter(engines.values())))
    speeds = dict.fromkeys(engines, 0.0)
    for _ in range(_ROUNDS):
        for name, engine in engines.items():
            start = perf_counter()
            engine.score(sentences, Decision())
            speeds[name] = max(speeds[name], len(sentences) / (perf_counter() - start))
    return speeds


def fastest(speeds: Speeds) -> str:
    """Of those that are about as fast as any, the first."""
    return next(name for name, speed in speeds.items() if speed * _CLEAR_LEAD >= max(speeds.values()))


def _typical_sentences(engine: Engine) -> list[str]:
    """Of about one length, so that they fill a batch as the sentences of a large file do."""
    sentences = probe_sentences()
    by_length = [text for _, text in sorted(zip(map(len, engine.tokenize(sentences)), sentences, strict=True))]
    start = (len(by_length) - _SENTENCES) // 2
    return by_length[start : start + _SENTENCES]
