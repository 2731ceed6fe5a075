"""Write docs/results.md and results/experiments/README.md from their templates, the results and data/published.csv.

python -m benchmarks.results_page [out-NAME ...]     (experiments' folders, whose finished runs are stored first)

data/published.csv has figures from the tables of Nguyen and Nguyen 2024.
"""

import csv
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from sklearn.metrics import matthews_corrcoef

from modeling_topic_cfd.evaluation.significance import RESAMPLES, mean_interval
from modeling_topic_cfd.experiments.comparison import (
    DIFFERENCE_TITLES,
    Row,
    compared_by,
    compared_runs,
    difference_cells,
    spread,
    table_rows,
)
from modeling_topic_cfd.experiments.finished_runs import CellResult, unpacked_outcomes
from modeling_topic_cfd.experiments.plan import Plan

from .common import REPOSITORY, RESULTS

PAGES = {
    "results_page.md.jinja": REPOSITORY / "docs" / "results.md",
    "experiments_page.md.jinja": RESULTS / "experiments" / "README.md",
}
_HERE = Path(__file__).parent
_MAIN_SETS = ("amcd-en", "amcd-de", "amcd-ja", "semeval2020", "mrpc", "clipeval")
_MAIN_SYSTEMS = ("plain", "dfl", "poe", "backtranslate", "mask", "perturb", "full")
_HUB_NAMES = {"mBERT": "google-bert/bert-base-multilingual-cased", "XLM-R": "FacebookAI/xlm-roberta-base"}
_KEYS = ("dataset", "test_set", "encoder", "system")


class Experiment:
    """The finished runs of one file of experiments."""

    def __init__(self, name: str) -> None:
        (file,) = REPOSITORY.glob(f"*/experiments/{name}.yaml")
        plan, self.file = Plan.read(file), file.relative_to(REPOSITORY).as_posix()
        lines = map(json.loads, _stored_runs(name).read_text("utf-8").splitlines())
        self.results = {line["name"]: line["result"] for line in lines}
        self.name = name
        self.runs, self.rows = compared_runs(plan, self.results), table_rows(plan, self.results)

    def select(self, **wanted: str) -> list[Row]:
        return [row for row in self.rows if wanted.items() <= row.items()]

    def row(self, **wanted: str) -> Row:
        (found,) = self.select(**wanted)
        return found


def _stored_runs(name: str) -> Path:
    return RESULTS / "experiments" / f"{name}.jsonl"


def store_runs(folder: Path) -> None:
    cells = json.loads((folder / "results.json").read_bytes())["cells"]
    lines = (json.dumps({"name": name, "result": result}) + "\n" for name, result in cells.items())
    _stored_runs(folder.name.removeprefix("out-")).write_text("".join(lines), encoding="utf-8")


def measured(name: str) -> dict[str, Any]:
    """What the script of that name found."""
    return json.loads((RESULTS / f"{name}.json").read_text("utf-8"))


def over_models(test_set: str, key: str, digits: int = 0) -> str:
    """The range of one of method_parts.py's figures, as percentages."""
    values = sorted(model[test_set][key] for model in measured("method_parts")["models"])
    return " to ".join(dict.fromkeys(percent(value, digits) for value in (values[0], values[-1])))


def percent(share: float, digits: int = 0) -> str:
    return f"{100 * share:.{digits}f}"


def published_mcc() -> dict[tuple[str, ...], str]:
    with (_HERE / "data" / "published.csv").open(encoding="utf-8", newline="") as file:
        return {tuple(row[key] for key in _KEYS): f"{float(row['mcc']):.1f}" for row in csv.DictReader(file)}


def table(rows: list[Row], columns: Mapping[str, str], published: Sequence[str] = ()) -> str:
    """`columns` maps keys of the rows to headings. `published` names the paper's encoders to set beside them."""
    theirs, is_compared = published_mcc(), any("mcc_p" in row for row in rows)
    headings = [*columns.values(), *([DIFFERENCE_TITLES[compared_by(rows[0])], "p"] if is_compared else [])]
    lines = [[*headings, *(f"Published MCC, {name}" for name in published)]]
    lines.append(["---" if key in _KEYS else "---:" for key in [*columns, *lines[0][len(columns) :]]])
    for row in rows:
        cells = [str(row[key]) if key in (*_KEYS, "seeds") else spread(row, key) for key in columns]
        cells += difference_cells(row) if is_compared else []
        lines.append(cells + [theirs.get((row["dataset"], row["test_set"], x, row["system"]), "") for x in published])
    return _markdown(lines)


def side_by_side(rows: list[Row], columns: Mapping[str, tuple[str, str]]) -> str:
    """A line for each system. `columns` maps headings to a data set and a key of its rows, or "difference"."""
    lines = [["System", *columns], ["---", *["---:"] * len(columns)]]
    for system in dict.fromkeys(row["system"] for row in rows):
        own = {row["dataset"]: row for row in rows if row["system"] == system}
        cells = [
            difference_cells(own.get(dataset, {}))[0] if key == "difference" else spread(own.get(dataset, {}), key)
            for dataset, key in columns.values()
        ]
        lines.append([system, *cells])
    return _markdown(lines)


def main_table(runs: list[CellResult]) -> str:
    """The paper's table 2, by MCC. Each cell has its figure, and in bold ours where we ran that encoder."""
    theirs = published_mcc()
    lines = [["Encoder", "System", *_MAIN_SETS], ["---", "---", *["---:"] * len(_MAIN_SETS)]]
    for encoders in (("mBERT", "BERT"), ("XLM-R", "RoBERTa")):
        for system in _MAIN_SYSTEMS:
            cells = [" / ".join(encoders), system]
            for name in _MAIN_SETS:
                published = next(filter(None, (theirs.get((name, name, one, system)) for one in encoders)), "")
                wanted = {"dataset": name, "encoder": _HUB_NAMES[encoders[0]], "system": system}
                ours = [run for run in runs if wanted.items() <= run.items()]
                cells.append(published + (f", **{mean_with_interval(ours, name)}**" if ours else ""))
            lines.append(cells)
    return _markdown(lines)


def mean_with_interval(runs: list[CellResult], test_set: str) -> str:
    gold, predicted = zip(*(unpacked_outcomes(run["outcomes"][test_set]) for run in runs), strict=True)
    mean = float(np.mean([matthews_corrcoef(gold[0], one) for one in predicted]))
    return _with_interval(mean, *mean_interval(predicted, gold[0], len(runs[0]["labels"]), "mcc"))


def held_out_macro_f1(ensemble: CellResult, pooling: str) -> str:
    """Over the held-out sentences of all that read-out's folds, with a 95% interval from resampling them."""
    folds = [scores for name, scores in ensemble["members"].items() if name.rpartition("-")[0] == pooling]
    counts = np.sum([_found_wrong_and_rest(scores) for scores in folds], axis=0)
    resampled = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    return _with_interval(_macro_f1(*counts), *np.quantile(_macro_f1(*resampled.T), [0.025, 0.975]))


def _found_wrong_and_rest(scores: Mapping[str, float]) -> np.ndarray:
    """True positives, errors and true negatives. A run stores its validation scores, and these follow from them."""
    f1, wrong = scores["eval_f1"], 1 - scores["eval_accuracy"]
    found = wrong * f1 / (2 * (1 - f1))
    return np.rint(scores["eval_samples"] * np.array([found, wrong, 1 - found - wrong])).astype(int)


def _macro_f1(found: Any, wrong: Any, rest: Any) -> Any:
    return found / (2 * found + wrong) + rest / (2 * rest + wrong)


def on_test(run: CellResult, metric: str) -> str:
    return _with_interval(*(run["scores"][f"predict_{metric}{end}"] for end in ("", "_low", "_high")))


def _with_interval(value: float, low: float, high: float) -> str:
    return f"{percent(value, 1)} ({percent(low, 1)} to {percent(high, 1)})"


def _markdown(lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def page(template_name: str) -> str:
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["percent"] = percent
    template = environment.from_string((_HERE / template_name).read_text("utf-8"))
    helpers = (measured, over_models, table, side_by_side, main_table, held_out_macro_f1, on_test)
    return template.render(experiment=Experiment, **{helper.__name__: helper for helper in helpers})


if __name__ == "__main__":
    for output in sys.argv[1:]:
        store_runs(Path(output))
    for template_name, path in PAGES.items():
        path.write_text(page(template_name), encoding="utf-8")
