"""An experiment file: data sets × encoders × systems × seeds."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..errors import InputError
from ..training.script.run_options import read_settings

Settings = dict[str, Any]

TFIDF = "tfidf"
_PLAIN = {"topic_model": "none", "intervention": "false"}
# An experiment names these without spelling out their options.
SYSTEMS: dict[str, Settings] = {
    "plain": _PLAIN,
    "full": {},
    "no-intervention": {"intervention": "false"},
    "no-deconfounding": {"gamma": "0"},
    "no-topics": {"topic_model": "none"},
    "lda": {"topic_model": "lda"},
    "pfa": {"topic_model": "pfa"},
    **{name: _PLAIN | {"debias": name} for name in ("mask", "backtranslate", "poe", "dfl", "perturb")},
    TFIDF: {},
}
_KEYS = ("datasets", "encoders", "systems", "seeds", "baseline", "recipe", "settings", "metrics", "exclude")
_OWN_OPTIONS = {"output_dir", "seed", "model_name_or_path", "do_train", "do_eval", "do_predict", "overwrite_output_dir"}


@dataclass(frozen=True)
class Cell:
    dataset: str
    encoder: str
    system: str
    seed: int
    settings: Settings  # run_cfd.py's options

    @property
    def name(self) -> str:
        parts = (self.dataset, self.encoder, self.system, f"seed-{self.seed}")
        return "__".join(re.sub(r"[^\w.-]+", "-", part).strip(".-") for part in parts)


@dataclass(frozen=True)
class Plan:
    cells: list[Cell]
    baseline: str | None
    metrics: list[str]

    @classmethod
    def read(cls, path: Path) -> Self:
        given = read_settings(path)
        try:
            return cls._from(given, _recipe(path.parent / str(given["recipe"])) if "recipe" in given else {})
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    @classmethod
    def _from(cls, given: Settings, recipe: Settings) -> Self:
        if unknown := [key for key in given if key not in _KEYS]:
            raise InputError(f"there is no key {unknown[0]!r}. The keys are {', '.join(_KEYS)}.")
        datasets = {
            name: own if "train_file" in own else {"dataset_name": name} | own
            for name, own in _named(given, "datasets").items()
        }
        encoders, systems = _named(given, "encoders"), _named(given, "systems")
        if unknown := [name for name, own in systems.items() if not own and name not in SYSTEMS]:
            raise InputError(f"the system {unknown[0]!r} needs its options, or one of the names {', '.join(SYSTEMS)}.")
        baseline = given.get("baseline", "plain" if "plain" in systems else None)
        if baseline is not None and baseline not in list(systems):
            raise InputError(f"the baseline {baseline!r} is not among the systems.")
        shared, excluded = given.get("settings") or {}, _listed(given.get("exclude", []))
        if not isinstance(shared, dict) or not all(isinstance(rule, dict) for rule in excluded):
            raise InputError("`settings` maps options to values, and `exclude` lists entries like {system: mask}.")
        cells: dict[str, Cell] = {}
        for dataset, encoder, system, seed in itertools.product(datasets, encoders, systems, _seeds(given)):
            position = {"dataset": dataset, "encoder": encoder, "system": system}
            if any(rule.items() <= position.items() for rule in excluded):
                continue
            settings = (
                recipe | shared | datasets[dataset] | encoders[encoder] | SYSTEMS.get(system, {}) | systems[system]
            )
            if reserved := _OWN_OPTIONS & settings.keys():
                raise InputError(f"the experiment sets {min(reserved)} itself. Leave it out.")
            cell = Cell(dataset, encoder, system, seed, settings)
            if cells.setdefault(cell.name, cell) != cell:
                raise InputError(f"two runs would both be called {cell.name}. Rename one.")
        return cls(
            list(cells.values()), baseline, list(map(str, _listed(given.get("metrics", ["accuracy", "mcc", "f1"]))))
        )


def _recipe(path: Path) -> Settings:
    """One of run_cfd.py's files, less what the experiment decides."""
    return {name: value for name, value in read_settings(path).items() if name not in {*_OWN_OPTIONS, "dataset_name"}}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _named(given: Settings, key: str) -> dict[str, Settings]:
    """From a name, a list of names, or names that map to run_cfd.py's options."""
    value = given.get(key)
    if isinstance(value, dict) and value and all(isinstance(own or {}, dict) for own in value.values()):
        return {name: own or {} for name, own in value.items()}
    if value and all(isinstance(name, str) for name in _listed(value)):
        return {name: {} for name in _listed(value)}
    raise InputError(f"`{key}` must list names, or map each name to its options.")


def _seeds(given: Settings) -> list[int]:
    try:
        return [int(seed) for seed in _listed(given.get("seeds") or [42])]
    except (TypeError, ValueError):
        raise InputError("`seeds` must list whole numbers.") from None
