import pickle
import shutil
import sys

import datasets
import pandas as pd
import pytest
from support.outputs import reviews
from support.processes import run
from support.tiny import REPOSITORY, SENTENCES, corpus
from support.wishes import write_shop

import modeling_topic_cfd as cfd


@pytest.fixture(scope="module")
def detector(span_checkpoint):
    return cfd.Detector(span_checkpoint, engine="torch")


@pytest.fixture
def frame():
    columns = {
        "review": [f"{SENTENCES[0]}! {SENTENCES[1]}", None, float("nan"), " ", f"'{SENTENCES[3]}"],
        "label": pd.Categorical(list("abcab")),
        "stars": pd.array([5, 4, 3, 2, None], "Int64"),
        "date": pd.date_range("2025-01-01", periods=5, tz="Asia/Tokyo"),
    }
    return pd.DataFrame(columns, index=pd.Index(["x", "y", "z", "w", "x"], name="id"))


def test_detection_keeps_the_index_and_the_types_and_skips_missing_texts(detector, frame, capsys):
    found = cfd.detect(frame, model=detector)
    assert "5/5" in capsys.readouterr().err
    expected = detector.detect(frame["review"].fillna(""))
    for name in ("row", "sentence", "start", "label", "probability"):
        assert found[name].tolist() == [result[name] for result in expected]
    assert found["antecedent"].iloc[0] == expected[0]["antecedent"]["text"]
    kept = frame.iloc[[0, 0, 4], 1:].rename(columns={"label": "input_label"})
    pd.testing.assert_frame_equal(found[kept.columns], kept)
    assert found.attrs["summary"]["empty_rows"] == {"count": 3, "rows": [1, 2, 3]}


def test_a_path_a_dataset_and_a_series_give_the_same_rows(detector, frame, tmp_path):
    frame = frame[["review", "stars"]].reset_index(drop=True)
    frame.to_csv(tmp_path / "reviews.csv", index=False)
    expected = cfd.detect(frame, model=detector, progress=False).reset_index(drop=True)
    for data, output in [(datasets.Dataset.from_pandas(frame), None), (tmp_path / "reviews.csv", tmp_path / "a.xlsx")]:
        found = cfd.detect(data, model=detector, output=output, progress=False).reset_index(drop=True)
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    assert cfd.detect(frame["review"], model=detector)["sentence"].tolist() == expected["sentence"].tolist()


def test_no_find_gives_an_empty_frame_with_its_columns(detector):
    found = cfd.detect(pd.DataFrame({"text": [SENTENCES[1]], "shop": [1]}), model=detector, only_counterfactuals=True)
    assert found.empty and {"sentence", "probability", "shop"} <= set(found)


def test_a_sample_is_labelled_in_memory_and_gives_the_rates_of_the_command(command, rates, found, tmp_path):
    frame = pd.DataFrame(reviews())
    sample = cfd.sample(frame, size=200, by="language")
    sample["label"] = sample["text"].str.contains("wish")
    table = cfd.rates(frame, by="language", versus="en", unit="sentence", sample=sample).set_index("group")
    sample.to_csv(tmp_path / "labelled.csv", index=False)
    expected = rates(found, "--by", "language", "--versus", "en", "--sample", tmp_path / "labelled.csv")
    assert table.loc["de"].to_dict() | {"group": "de"} == expected["sentence", "de"]
    assert "precision" not in cfd.rates(str(found))


def test_the_summary_travels_with_the_frame(detector, tmp_path):
    found = cfd.detect(corpus(30).remove_columns("label"), model=detector)
    assert cfd.rates(found.sort_values("probability"), by="subject")["total"][0] == 30
    with pytest.raises(cfd.InputError, match=r"the DataFrame has 20 rows, but detection wrote 30"):
        cfd.rates(found[:20])
    page = cfd.report(found, tmp_path / "page.html", by="subject", wishes=False).read_text("utf-8")
    assert "By subject" in page and "The detector is the model “spans" in page


def test_wishes_come_as_a_frame(sentence_encoder, tmp_path):
    found = pd.read_json(write_shop(tmp_path / "found.jsonl"), lines=True)
    ranking = cfd.wishes(found, by="Class Name", encoder=str(sentence_encoder))
    assert ranking["documents"][:3].tolist() == [72, 30, 24]
    assert set(found["sentence"].iloc[ranking["rows"][1]]) == {"I wish it had pockets."}
    assert ranking[ranking["unusual"].eq(True)]["group"].tolist() == ["Dresses"]


def test_a_frame_of_finds_alone_is_told_why_it_has_no_shares(sentence_encoder, tmp_path, caplog):
    found = pd.read_json(write_shop(tmp_path / "found.jsonl"), lines=True)
    ranking = cfd.wishes(found[found["label"] == "counterfactual"], encoder=str(sentence_encoder))
    assert ranking["documents"][0] == 72 and ranking["share"].isna().all()
    assert "seems to have kept only those" in caplog.text and "Plain complaints" in ranking.attrs["notes"][0]


def test_a_frame_is_analyzed(detector, sentence_encoder, tmp_path):
    data = corpus(30).to_pandas()
    ranking = cfd.analyze(data, tmp_path / "out", by="subject", model=detector, encoder=str(sentence_encoder))
    assert ranking[ranking["by"].isna()]["documents"].sum() == 10
    assert (tmp_path / "out" / "report.html").exists() and (tmp_path / "out" / "wishes.xlsx").exists()


def test_mistakes_are_input_errors(detector, frame):
    for call, message in [
        (lambda: cfd.detect(frame, text_column="body"), "has no column 'body'"),
        (lambda: cfd.detect(frame[:0]), "is empty"),
        (lambda: cfd.detect(frame, model=detector, threshold=0.3), "has its own"),
        (lambda: cfd.detect(datasets.DatasetDict(train=corpus(3))), "Choose a split"),
        (lambda: cfd.analyze(frame), "Name a folder"),
        (lambda: cfd.rates(frame), "has no 'sentence'"),
        (lambda: cfd.sample(frame, unit="review"), "sentence or document"),
    ]:
        with pytest.raises(cfd.InputError, match=message):
            call()


def test_a_pickled_detector_keeps_its_settings_and_knows_its_model(checkpoint, tmp_path, monkeypatch):
    shutil.copytree(checkpoint, tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    original = cfd.Detector("model", engine="torch", threshold=1e-9, class_prior=0.2)
    pickled = pickle.dumps(original)
    monkeypatch.chdir(checkpoint)
    assert len(pickled) < 1000 and pickle.loads(pickled).detect(SENTENCES) == original.detect(SENTENCES)
    with (tmp_path / "model" / "config.json").open("a") as config:
        config.write("\n")
    with pytest.raises(cfd.InputError, match="not the model that was pickled"):
        pickle.loads(pickled)


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_detector_works_in_several_processes_of_a_map(detector):
    def label(batch):
        return {"found": [result["label"] for result in detector.detect(batch["text"], split=False)]}

    data = corpus(12)
    assert list(data.map(label, batched=True, num_proc=2)["found"]) == label(data[:])["found"]


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, modeling_topic_cfd; print(sorted({'pandas', 'torch', 'xlsxwriter'} & set(sys.modules)))"
    assert run([sys.executable, "-c", code], cwd=REPOSITORY).stdout == "[]\n"
