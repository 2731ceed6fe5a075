"""An experiment file: data sets × encoders × systems × seeds."""

import itertools
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ..errors import InputError, listed
from ..training.script.run_options import read_settings

Settings = dict[str, Any]

TFIDF = "tfidf"
VOTE = "vote"
_OTHERS = "others"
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
    "backdoor": {"backdoor": "true"},
    TFIDF: {},
}
_KEYS = (
    *("datasets", "encoders", "systems", "seeds", "baseline", "recipe", "settings", "metrics", "exclude"),
    *("trials", "folds", "vote"),
)
_OWN_OPTIONS = {"output_dir", "seed", "model_name_or_path", "do_train", "do_eval", "do_predict", "overwrite_output_dir"}


@dataclass(frozen=True)
class Cell:
    dataset: str
    encoder: str
    system: str
    seed: int
    settings: Settings  # run_cfd.py's options
    trial: int | None = None  # from 1. The first seed tries each, and the other seeds take the best one's options
    fold: int | None = None

    @property
    def position(self) -> tuple[str, str, str]:
        return self.dataset, self.encoder, self.system

    @property
    def spellings(self) -> list[list[str]]:
        """What `--only` may call its data set, encoder, system and seed: an encoder needs no organisation."""
        return [[part, part.rpartition("/")[2]] for part in (*self.position, f"seed-{self.seed}")]

    @property
    def name(self) -> str:
        numbers = {"seed": self.seed, "trial": self.trial, "fold": self.fold}
        parts = (*self.position, *(f"{kind}-{number}" for kind, number in numbers.items() if number is not None))
        return "__".join(re.sub(r"[^\w.-]+", "-", part).strip(".-") for part in parts)


@dataclass(frozen=True)
class Plan:
    cells: list[Cell]
    baseline: str | None
    metrics: list[str]
    voters: list[str] = field(default_factory=list)
    left_out: frozenset[str] = frozenset()  # the names of the cells that are not to run this time

    @property
    def wanted(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.name not in self.left_out]

    def only(self, names: list[str]) -> Self:
        """Names of one kind, such as two systems, are alternatives. A chosen seed needs its system's trials too."""
        chosen = self.cells
        kinds = [[cell.spellings[kind] for cell in self.cells] for kind in range(len(self.cells[0].spellings))]
        known = [name for kind in kinds for name in dict.fromkeys(spellings[-1] for spellings in kind)]
        if unknown := [name for name in names if not any(name in spellings for kind in kinds for spellings in kind)]:
            raise InputError(f"--only: the experiment has no {unknown[0]!r}. It has {listed(known, 30)}.")
        for number, kind in enumerate(kinds):
            if asked := set(names).intersection(itertools.chain(*kind)):
                chosen = [cell for cell in chosen if asked.intersection(cell.spellings[number])]
        if not chosen:
            raise InputError(f"--only: the experiment excludes the combination {listed(names)}.")
        positions = {cell.position for cell in chosen}
        trials = [cell for cell in self.cells if cell.trial is not None and cell.position in positions]
        return replace(self, left_out=frozenset(cell.name for cell in self.cells if cell not in chosen + trials))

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
        voters, folds, seeds = (
            _listed(given.get("vote", [])),
            _numbers(given, "folds", []),
            _numbers(given, "seeds", [42]),
        )
        if voters and (not folds or VOTE in systems or any(name not in list(systems) for name in voters)):
            raise InputError(f"`vote` needs `folds`, and lists some of the systems. None of them may be called {VOTE}.")
        trials = _trials(given, list(systems))
        if trials and folds:
            raise InputError("`trials` and `folds` cannot be combined. Tune in an experiment of its own.")
        if baseline is not None and baseline not in ([*systems, VOTE] if voters else [*systems]):
            raise InputError(f"the baseline {baseline!r} is not among the systems.")
        shared, excluded = given.get("settings") or {}, _listed(given.get("exclude", []))
        if not isinstance(shared, dict) or not all(isinstance(rule, dict) for rule in excluded):
            raise InputError("`settings` maps options to values, and `exclude` lists entries like {system: mask}.")
        cells: dict[str, Cell] = {}
        # Folds come first, so that all systems have one before any has two.
        turns: list[int | None] = [*folds] or [None]
        for fold, dataset, encoder, system, seed in itertools.product(turns, datasets, encoders, systems, seeds):
            position = {"dataset": dataset, "encoder": encoder, "system": system}
            if any(rule.items() <= position.items() for rule in excluded):
                continue
            settings = (
                recipe | shared | datasets[dataset] | encoders[encoder] | SYSTEMS.get(system, {}) | systems[system]
            )
            if reserved := _OWN_OPTIONS & settings.keys():
                raise InputError(f"the experiment sets {min(reserved)} itself. Leave it out.")
            untuned = Cell(dataset, encoder, system, seed, settings | ({"fold": fold} if folds else {}), fold=fold)
            own_trials = enumerate(trials.get(system, []) if seed == seeds[0] else [], 1)
            for cell in [replace(untuned, settings=settings | own, trial=n) for n, own in own_trials] or [untuned]:
                if cells.setdefault(cell.name, cell) != cell:
                    raise InputError(f"two runs would both be called {cell.name}. Rename one.")
        if not cells:
            raise InputError("`exclude` leaves no run.")
        metrics = list(map(str, _listed(given.get("metrics", ["accuracy", "mcc", "f1"]))))
        return cls(list(cells.values()), baseline, metrics, voters)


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


def _numbers(given: Settings, key: str, default: list[int]) -> list[int]:
    try:
        return [int(number) for number in _listed(given.get(key) or default)]
    except (TypeError, ValueError):
        raise InputError(f"`{key}` must list whole numbers.") from None


def _trials(given: Settings, systems: list[str]) -> dict[str, list[Settings]]:
    """For each system, every combination of the values to try. TF-IDF tunes itself."""
    grids = given.get("trials")
    if not grids:
        return {}
    if not isinstance(grids, dict) or not all(grid and isinstance(grid, dict) for grid in grids.values()):
        raise InputError("`trials` maps systems to values to try, as in {others: {learning_rate: [5e-5, 1e-4]}}.")
    if unknown := [name for name in grids if name not in (*systems, _OTHERS)]:
        raise InputError(f"`trials` names {unknown[0]!r}, which is neither among the systems nor `{_OTHERS}`.")
    if reserved := _OWN_OPTIONS & {name for grid in grids.values() for name in grid}:
        raise InputError(f"the experiment sets {min(reserved)} itself. Leave it out.")
    trials = {}
    for system in (name for name in systems if name != TFIDF):
        grid = grids.get(system) or grids.get(_OTHERS) or {}
        trials[system] = [dict(zip(grid, row, strict=True)) for row in itertools.product(*map(_listed, grid.values()))]
    if len(counts := {len(own): system for system, own in trials.items()}) > 1:
        found = ", ".join(f"{system} has {count}" for count, system in counts.items())
        raise InputError(f"a fair comparison gives every system as many `trials`, but {found}.")
    return trials
