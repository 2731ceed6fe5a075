import csv
import json
import re
import shutil
import statistics
from pathlib import Path

import pytest
from support.tiny import REPOSITORY, corpus

from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.data.named_sets import KNOWN_NAMES
from modeling_topic_cfd.experiments import runner
from modeling_topic_cfd.experiments.cell import run_cell
from modeling_topic_cfd.experiments.finished_runs import packed_outcomes, unpacked_outcomes
from modeling_topic_cfd.experiments.plan import Plan
from modeling_topic_cfd.training.script.run_options import as_flags, parse_options

EXPERIMENT = """
datasets:
  mine: {train_file: train.csv, test_file: test.csv}
encoders: [encoder]
settings: {max_steps: 2, topic_pretrain_steps: 2}
"""


@pytest.fixture(autouse=True)
def files(encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus(48).remove_columns("subject").to_csv("train.csv")
    corpus(30, seed=1).remove_columns("subject").to_csv("test.csv")
    Path("encoder").symlink_to(encoder)


@pytest.fixture
def started(monkeypatch):
    """Cells run in this process, and are listed here."""
    names = []

    def run(job, folder):
        names.append(folder.name)
        folder.mkdir(exist_ok=True)
        (folder / "job.json").write_text(json.dumps(job))
        run_cell(folder)

    monkeypatch.setattr(runner, "_run", run)
    return names


def experiment(more, *flags):
    Path("grid.yaml").write_text(EXPERIMENT + more)
    return main(["experiment", "grid.yaml", *flags])


def test_tables_hold_the_mean_over_seeds_and_finished_cells_are_kept(started, capsys):
    assert experiment("systems: [plain]\nseeds: [1, 2]") == 0
    assert experiment("systems: {plain: , tfidf: , '=<b>': {gamma: 0}}\nseeds: [1, 2]") == 0
    assert len(started) == len(set(started)) == 6
    cells = json.loads(Path("out-grid/results.json").read_text())["cells"]
    plain = [cells[f"mine__encoder__plain__seed-{seed}"] for seed in (1, 2)]
    with Path("out-grid/results.csv").open() as file:
        rows = {row["system"]: row for row in csv.DictReader(file)}
    mean = statistics.mean(cell["scores"]["predict_mcc"] for cell in plain)
    assert (float(rows["plain"]["mcc"]), list(rows)) == (mean, ["plain", "tfidf", "'=<b>"])
    assert (float(rows["tfidf"]["mcc"]), float(rows["tfidf"]["mcc_difference"])) == pytest.approx((1, 1 - mean))
    assert plain[0]["data_sha256"] == plain[1]["data_sha256"]
    assert "torch" in plain[0]["versions"]
    assert "| tfidf | 2 | 100.0 ± 0.0 |" in capsys.readouterr().out
    assert "<b>" not in Path("out-grid/results.md").read_text()
    assert not list(Path("out-grid").glob("**/model.safetensors"))
    assert experiment("systems: {plain: {gamma: 1}}\nseeds: [1]") == 2
    assert "other settings" in capsys.readouterr().err


def test_a_cell_killed_after_saving_its_model_is_scored_without_training_again(started):
    assert experiment("systems: [full]", "--keep-models") == 0
    cell = Path("out-grid") / started[0]
    before, written = (
        json.loads((cell / "result.json").read_text()),
        (cell / "model/model.safetensors").stat().st_mtime_ns,
    )
    for name in ("result.json", "model/predict_results.json"):
        (cell / name).unlink()
    assert experiment("systems: [full]", "--keep-models") == 0
    assert (cell / "model/model.safetensors").stat().st_mtime_ns == written
    assert json.loads((cell / "result.json").read_text())["scores"]["predict_loss"] == before["scores"]["predict_loss"]


def test_the_result_files_alone_are_enough_to_carry_on_elsewhere(started):
    assert experiment("systems: [plain, tfidf]") == 0
    whole = Path("out-grid/results.csv").read_text()
    Path("moved", started[0]).mkdir(parents=True)
    shutil.copy(Path("out-grid", started[0], "result.json"), Path("moved", started[0]))
    assert experiment("systems: [plain, tfidf]", "--output", "moved") == 0
    assert (Path("moved/results.csv").read_text(), "mcc_p" in whole, started[2:]) == (whole, True, [started[1]])


def test_results_of_other_data_are_never_passed_off_as_those_of_this(started, capsys):
    assert experiment("systems: [tfidf]\nseeds: [1]") == 0
    corpus(48, seed=2).remove_columns("subject").to_csv("train.csv")
    assert experiment("systems: [tfidf]\nseeds: [1, 2]") == 2
    assert "train.csv has changed since" in capsys.readouterr().err


def table():
    return {row["system"]: row for row in json.loads(Path("out-grid/results.json").read_text())["rows"]}


def test_later_seeds_take_the_trial_that_is_best_on_validation_data(started):
    systems = "systems: {plain: {max_steps: 25, head_learning_rate: 0}}\nseeds: [1, 2]"
    assert experiment(systems + "\ntrials: {others: {learning_rate: [0, 0.01, 1e-9]}}") == 0
    cells = json.loads(Path("out-grid/results.json").read_text())["cells"]
    best, later = cells["mine__encoder__plain__seed-1__trial-2"], cells["mine__encoder__plain__seed-2"]
    assert (len(started), later["settings"], later["precision"]) == (4, best["settings"], "float32")
    mean = statistics.mean(cell["scores"]["predict_mcc"] for cell in (best, later))
    assert (table()["plain"]["seeds"], table()["plain"]["mcc"]) == (2, mean)


def test_single_folds_are_averaged_and_vote_as_a_saved_ensemble_does(started):
    systems = "a: {pooling: gru, num_folds: 2}, b: {pooling: last3, num_folds: 2}"
    assert experiment(f"systems: {{{systems}}}\nfolds: [0, 1]\nvote: [a, b]\nbaseline: vote") == 0
    assert [name.split("__", 2)[2] for name in started[:2]] == ["a__seed-42__fold-0", "b__seed-42__fold-0"]
    by_folds = table()
    assert experiment("systems: {whole: {pooling: [gru, last3], num_folds: 2}}") == 0
    assert by_folds["vote"]["mcc"] == pytest.approx(table()["whole"]["mcc"])
    assert by_folds["vote, single members"]["mcc"] == pytest.approx(table()["whole, single members"]["mcc"])


def test_a_planted_test_is_compared_by_its_worst_group(started):
    assert experiment("systems: {plain: {planted_bias: class_share}, tfidf: {planted_bias: class_share}}") == 0
    lines = map(json.loads, Path("out-grid", started[0], "model/predictions.jsonl").read_text().splitlines())
    right = {"counterfactual": [], "not-counterfactual": []}
    for line in lines:
        right[line["group"]].append(line["label"] == line["gold_label"])
    plain, tfidf = (table()[name]["worst_group_accuracy"] for name in ("plain", "tfidf"))
    assert plain == min(map(statistics.mean, right.values()))
    assert table()["tfidf"]["worst_group_accuracy_difference"] == pytest.approx(tfidf - plain)
    assert "Δ worst group" in Path("out-grid/results.md").read_text("utf-8")


def test_chosen_cells_run_alone_and_join_the_finished_ones(started, capsys):
    grid = "systems: [plain, full, tfidf]\nseeds: [1, 2]"
    assert experiment(grid, "--only", "mine,tfidf") == experiment(grid, "--only", "plain, seed-2") == 0
    assert [name.split("__", 2)[2] for name in started] == ["tfidf__seed-1", "tfidf__seed-2", "plain__seed-2"]
    assert (list(table()), "Not finished" in capsys.readouterr().out) == (["plain", "tfidf"], False)
    assert experiment(grid, "--only", "ful") == 2
    assert "has no 'ful'. It has 'mine', 'encoder', 'plain', 'full'" in capsys.readouterr().err
    assert experiment(grid + "\ntrials: {others: {gamma: [0, 1]}}", "--only", "full,seed-2", "--list") == 0
    listed = [name.split("full__")[1] for name in capsys.readouterr().out.split()]
    assert listed == ["seed-1__trial-1", "seed-1__trial-2", "seed-2"]


def test_the_readmes_command_names_one_cell_of_the_papers_table(command, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    (arguments,) = re.findall(r"^topic-cfd (experiment .*)", Path("README.md").read_text("utf-8"), re.MULTILINE)
    names = command(*arguments.split(), "--list").out.split()
    assert names == [f"amcd-ja__FacebookAI-xlm-roberta-base__full__seed-{seed}" for seed in (1, 2, 3)]


def test_a_collapsed_run_is_counted_and_named_and_fails_the_command(started, capsys):
    assert experiment("systems: {plain: {max_steps: 50, learning_rate: 10, eval_strategy: 'no'}, tfidf: }") == 2
    printed = capsys.readouterr()
    assert ("1 of 2 runs collapsed" in printed.err, table()["plain"]["mcc"]) == (True, 0)
    assert f"counted as they are:\n\n- `{started[0]}`" in printed.out


def test_outcomes_keep_every_prediction_of_many_classes():
    names = [f"class {number}" for number in range(300)]
    lines = [{"source": "s", "gold_label": names[a], "label": names[b]} for a, b in [(299, 0), (1, 299), (1, 1)]]
    gold, predicted = unpacked_outcomes(packed_outcomes([*lines, {"source": "s", "label": names[0]}], names)["s"])
    assert (gold.tolist(), predicted.tolist()) == ([1, 1, 299], [299, 1, 0])


def test_a_failed_cell_does_not_stop_the_next(capsys):
    assert experiment("systems: {broken: {clue_file: nowhere.txt}, tfidf: }") == 2
    printed = capsys.readouterr()
    assert all(words in printed.err for words in ("nowhere.txt", "1 of 2 runs failed"))
    assert all(words in printed.out for words in ("| tfidf | 1 |", "Not finished"))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("", "`systems` must list"),
        ("systems: [fancy]", "'fancy' needs its options"),
        ("systems: [full]\nbaseline: plain", "not among"),
        ("systems: [full]\nsead: 1", "no key 'sead'"),
        ("systems: {full: , odd: {gama: 1}}", "--gama"),
        ("systems: {odd: {seed: 1}}", "sets seed itself"),
        ("systems: [plain, full]\ntrials: {full: {gamma: [0, 1]}}", "full has 2"),
        ("systems: [plain]\ntrials: {ful: {gamma: [0, 1]}}", "names 'ful'"),
        ("systems: [plain]\ntrials: [1]", "maps systems to values"),
        ("systems: [plain]\nvote: [plain]", "`vote` needs `folds`"),
        ("systems: [plain]\nfolds: [0]", "needs a greater --num_folds"),
    ],
)
def test_a_mistake_in_the_file_is_found_before_any_run(started, capsys, more, message):
    assert experiment(more) == 2
    assert (message in capsys.readouterr().err, started) == (True, [])


@pytest.mark.parametrize("file", sorted(REPOSITORY.glob("*/experiments/*.yaml")), ids=lambda file: file.stem)
def test_the_shipped_files_give_valid_options(file):
    for cell in {cell.system: cell for cell in Plan.read(file).cells}.values():
        options = parse_options(as_flags(runner._job(cell, None, False)["options"]))
        assert options.model.model_name_or_path == cell.encoder
        assert set(options.data.dataset_names) <= set(KNOWN_NAMES)
