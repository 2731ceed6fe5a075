"""From runs on single folds to BYteam's ensemble: the folds of a system are averaged, and the systems vote."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..evaluation.metrics import classification_metrics
from ..evaluation.significance import bootstrap_intervals
from ..evaluation.voting import vote
from .finished_runs import CellResult, packed_classes, unpacked_outcomes, unpacked_probabilities
from .plan import VOTE, Plan


def with_folds_joined(plan: Plan, results: dict[str, CellResult]) -> list[CellResult]:
    """The folds that have finished count. The vote appears once each of its systems has one."""
    folds: dict[tuple[str, str, int], dict[str, list[CellResult]]] = defaultdict(lambda: defaultdict(list))
    joined = []
    for cell in plan.cells:
        if cell.name in results and cell.fold is None:
            joined.append(results[cell.name])
        elif cell.name in results:
            folds[cell.dataset, cell.encoder, cell.seed][cell.system].append(results[cell.name])
    for systems in folds.values():
        joined += [_voted(system, [runs]) for system, runs in systems.items()]
        if plan.voters and systems.keys() >= set(plan.voters):
            joined.append(_voted(VOTE, [systems[name] for name in plan.voters]))
    return joined


def _voted(system: str, groups: Sequence[Sequence[CellResult]]) -> CellResult:
    runs = [run for group in groups for run in group]
    result = runs[0].copy()
    classes, validation = len(result["labels"]), [name for name in result["scores"] if name.startswith("eval_")]
    scores = {name: float(np.mean([run["scores"][name] for run in runs])) for name in validation}
    outcomes = {}
    for test_set, packed in result["outcomes"].items():
        gold, _ = unpacked_outcomes(packed)
        if not len(gold):
            continue
        voters = [[unpacked_probabilities(run["probabilities"][test_set], classes) for run in part] for part in groups]
        shares = vote(voters, lambda voter: voter.argmax(axis=1))
        predicted = shares.argmax(axis=1)
        found = classification_metrics(np.log(shares + 1e-12), gold) | bootstrap_intervals(predicted, gold, classes)
        prefix = "predict_" + (f"{test_set}_" if len(result["outcomes"]) > 1 else "")
        scores |= {prefix + name: value for name, value in found.items()}
        outcomes[test_set] = packed_classes([predicted[gold == label] for label in range(classes)])
    members = {f"{run['system']}-{run['settings']['fold']}": run["scores"] for run in runs}
    result.update({"system": system, "scores": scores, "outcomes": outcomes, "members": members})
    return result
