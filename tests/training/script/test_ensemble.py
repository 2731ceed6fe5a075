import json

import numpy as np
import pytest
from support.tiny import corpus

from modeling_topic_cfd import CausalTrainer, Detector, Explainer, run_cfd
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.evaluation.voting import vote
from modeling_topic_cfd.training.script.folds import stratified_folds


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        ([[0.2, 0.9], [0.6], [0.7], [0.0]], (0.55 + 0.6 + 0.7) / 3),  # the majority wins against the mean
        ([[0.9], [0.6], [0.4], [0.3]], 0.55),  # a tie goes by the mean
        ([[0.6], [0.6], [0.4], [0.0]], 0.4),
    ],
)
def test_folds_are_averaged_and_read_outs_vote(groups, expected):
    members = [[np.array([[1 - share, share]]) for share in group] for group in groups]
    assert vote(members, lambda voter: voter.argmax(1))[0, 1] == pytest.approx(expected)


def test_folds_are_stratified_and_hold_out_each_row_once():
    labels = np.array([1] * 10 + [0] * 40)
    held_out = [rows for _, rows in stratified_folds(labels.tolist(), 5)]
    assert (sorted(np.concatenate(held_out)), [labels[rows].sum() for rows in held_out]) == (list(range(50)), [2] * 5)
    with pytest.raises(InputError, match="one has 10"):
        stratified_folds(labels.tolist(), 11)


def test_an_interrupted_ensemble_carries_on_and_detect_gives_its_predictions(encoder, tmp_path, monkeypatch):
    corpus(48).remove_columns("subject").to_csv(tmp_path / "data.csv")
    out, trained, train = tmp_path / "out", [], CausalTrainer.train
    options = {"model_name_or_path": encoder, "train_file": tmp_path / "data.csv", "test_file": tmp_path / "data.csv"}
    options |= {"do_train": True, "do_predict": True, "output_dir": out, "num_train_epochs": 1, "topic_model": "none"}
    options |= {"pooling": ["gru", "last3"], "num_folds": 2, "disable_tqdm": True, "class_prior": 0.5}

    def counted(trainer, **arguments):
        trained.append((trainer.model.config.pooling, len(trainer.train_dataset)))
        if len(trained) == 3:
            raise KeyboardInterrupt
        return train(trainer, **arguments)

    monkeypatch.setattr(CausalTrainer, "train", counted)
    with pytest.raises(KeyboardInterrupt):
        run_cfd(**options)
    with pytest.raises(InputError, match="other settings"):
        run_cfd(**options, seed=1)
    (out / "gru-1" / "predictions.jsonl").unlink()
    run_cfd(**options)
    assert trained == [("gru", 24)] * 2 + [("last3", 24)] * 3

    lines = [json.loads(line) for line in (out / "predictions.jsonl").read_text().splitlines()]
    found = Detector(out, engine="torch").detect([line["text"] for line in lines])
    assert [row["probability"] for row in found] == pytest.approx([line["probability"] for line in lines], abs=1e-5)
    assert "predict_mcc_low" in json.loads((out / "predict_results.json").read_text())
    with pytest.raises(InputError, match="finished model"):
        run_cfd(**options)
    with pytest.raises(InputError, match="Name a member"):
        Explainer(out)
    (out / "ensemble.json").write_text('{"format_version": 9}')
    with pytest.raises(InputError, match="Upgrade"):
        Detector(out)
