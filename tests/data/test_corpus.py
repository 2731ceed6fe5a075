from collections import Counter

import datasets
import pytest

from modeling_topic_cfd.data.corpus import Source, load_corpus
from modeling_topic_cfd.data.options import DataArguments
from modeling_topic_cfd.errors import InputError

NAMES = ["not-counterfactual", "counterfactual"]


@pytest.fixture
def labelled(write):
    def save(labels, name="train.csv"):
        return write(name, "text,label\n" + "".join(f"{name} {i},{label}\n" for i, label in enumerate(labels)))

    return save


def load(splits="train", label_names=None, seed=42, **options):
    return load_corpus(DataArguments(**options), splits.split(), label_names, seed)


@pytest.mark.parametrize(
    ("labels", "names", "ids"),
    [
        (["1", "0.0", "TRUE", " no ", "Yes", "1.0E+00"], NAMES, [1, 0, 1, 0, 1, 1]),
        (["Counterfactual", "non_counterfactual"], NAMES, [1, 0]),
        (["counterfactual", "factual"], ["factual", "counterfactual"], [1, 0]),
        (["irony", "not irony", "IRONY", "irony"], ["not irony", "irony"], [1, 0, 1, 1]),
        (["spam", "ham"], ["ham", "spam"], [1, 0]),
        (["10", "2", "1"], ["1", "2", "10"], [2, 1, 0]),
        (["0", "1", "2"] * 2, ["0", "1", "2"], [0, 1, 2] * 2),
        (["wish", "counterfactual", "fact"], ["fact", "counterfactual", "wish"], [2, 1, 0]),
    ],
)
def test_classes_do_not_depend_on_row_order(labelled, labels, names, ids):
    for step in (1, -1):
        corpus = load(train_file=labelled(labels[::step]))
        assert corpus.label_names == names
        assert list(corpus.splits["train"]["label"]) == ids[::step]


def test_positive_label(labelled):
    path = labelled(["spam", "ham"])
    assert "'spam' is class 1" in load(train_file=path).notes[0]
    assert load(train_file=path, positive_label="HAM").label_names == ["spam", "ham"]
    with pytest.raises(InputError, match="'eggs' is not a class"):
        load(train_file=path, positive_label="eggs")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["0", "1", "maybe"], r"train\.csv, line 4: unknown label 'maybe'"),
        (["0", "", "1"], r"train\.csv, line 3: the label is empty"),
        (["0", "1"] * 5 + ["11"], r"line 12: unknown label '11'"),
        (["1", "yes"], "only one class"),
        (["spam", "spam"], "only one class"),
        ([f"id{i}" for i in range(30)], "too many for classes"),
        ([], "is empty"),
    ],
)
def test_bad_labels(labelled, labels, message):
    with pytest.raises(InputError, match=message):
        load(train_file=labelled(labels))


@pytest.mark.parametrize("form", ["json", "parquet", "csv"])
@pytest.mark.parametrize("labels", [[["a", "b"], ["a"]], [[0, 1], [1, 1]]])
def test_labels_that_are_lists_are_refused(tmp_path, form, labels):
    rows = datasets.Dataset.from_dict({"text": ["One thing.", "Another thing."], "label": labels})
    getattr(rows, f"to_{form}")(tmp_path / f"train.{form}")
    with pytest.raises(InputError, match=r"\d: the label .* is a list"):
        load(train_file=tmp_path / f"train.{form}")


def test_names_in_brackets_are_no_lists(labelled):
    assert load(train_file=labelled(["[1-2]", "[spam]"])).label_names == ["[1-2]", "[spam]"]


def test_a_parquet_file_keeps_the_names_of_its_class_label_column(tmp_path):
    rows = datasets.Dataset.from_dict({"text": ["One thing.", "Another thing."], "label": [1, 0]})
    rows.cast_column("label", datasets.ClassLabel(names=["worse", "better"])).to_parquet(tmp_path / "train.parquet")
    corpus = load(train_file=tmp_path / "train.parquet")
    assert (corpus.label_names, corpus.splits["train"]["label"][:]) == (["worse", "better"], [1, 0])


def test_a_checkpoint_fixes_the_classes(labelled):
    corpus = load("validation", ["spam", "ham"], validation_file=labelled(["Ham", "ham"]))
    assert (corpus.label_names, list(corpus.splits["validation"]["label"])) == (["spam", "ham"], [1, 1])
    with pytest.raises(InputError, match="line 3: unknown label 'eggs'"):
        load("test", ["spam", "ham"], test_file=labelled(["ham", "eggs"]))


def test_columns(write):
    path = write("a.csv", "a,b,stars,verdict\nOne.,Two.,5,yes\nThree.,Four.,4,no\n")
    corpus = load(train_file=path, text_column_names="a, B", label_column_name="verdict")
    assert corpus.splits["train"][0] == {"text": "One.", "text_pair": "Two.", "label": 1, "source": "a.csv"}
    assert (corpus.label_names, corpus.sources) == (["negative", "positive"], [Source("a.csv")])
    with pytest.raises(InputError, match=r"found no label column. Set --label_column_name"):
        load(train_file=path, text_column_names="a")
    with pytest.raises(InputError, match=r"no column 'c'\. Set --text_column_names"):
        load(train_file=path, text_column_names="c")


def test_prediction_keeps_every_row_and_needs_no_training_file(write):
    path = write("new.csv", "id,text,verified\n1,b,yes\n\n2,,no\n3,a,no\n4,c,no\n")
    corpus = load("test", NAMES, train_file="missing.csv", test_file=path, max_predict_samples=3)
    assert corpus.splits["test"].to_dict() == {"text": ["b", "", "a"], "source": ["new.csv"] * 3}
    assert corpus.notes[:2] == [
        "Skipped 1 blank row of new.csv (line 3).",
        "Kept 1 row of new.csv with an empty text (line 4).",
    ]


def test_the_held_out_tenth_is_stratified_and_always_the_same(labelled):
    path = labelled([0] * 80 + [1] * 20)
    corpus = load("train validation", train_file=path)
    train, validation = corpus.splits["train"], corpus.splits["validation"]
    assert (Counter(train["label"]), Counter(validation["label"])) == ({0: 72, 1: 18}, {0: 8, 1: 2})
    assert not set(train["text"]) & set(validation["text"])
    assert corpus.notes == ["Held out 10 of the 100 training rows of train.csv for validation."]
    assert load("validation", NAMES, seed=7, train_file=path).splits["validation"].to_dict() == validation.to_dict()


def test_tiny_sets(labelled):
    assert list(load("train validation", train_file=labelled([0, 0, 1])).splits["train"]["label"]) == [0, 1]
    with pytest.raises(InputError, match="too small to hold any out"):
        load("train validation", train_file=labelled([0, 1]))


def test_samples_keep_both_classes_of_a_sorted_file(labelled):
    path = labelled([0] * 90 + [1] * 10)

    def sample(size, seed=1):
        return load(train_file=path, max_train_samples=size, seed=seed).splits["train"].to_dict()

    assert sample(20)["label"] == [0] * 18 + [1] * 2
    assert sample(2)["label"] == [0, 1]
    assert sample(20) == sample(20) != sample(20, seed=2)
    with pytest.raises(InputError, match="--max_train_samples is 0"):
        sample(0)


def test_hub_class_names_and_hidden_test_labels(monkeypatch):
    features = datasets.Features(
        {"sentence": datasets.Value("string"), "label": datasets.ClassLabel(names=["worse", "better"])}
    )
    hub = {
        split: datasets.Dataset.from_dict({"sentence": [f"{split} a", f"{split} b"], "label": labels}, features)
        for split, labels in {"train": [1, 0], "dev": [0, 1], "test": [-1, -1]}.items()
    }
    monkeypatch.setattr(datasets, "load_dataset", lambda name, config: {("org/set", "en"): hub}[name, config])
    corpus = load("train validation test", dataset_name="org/set", dataset_config_name="en")
    assert corpus.label_names == ["worse", "better"]
    assert list(corpus.splits["train"]["label"]) == [1, 0]
    assert list(corpus.splits["validation"]["text"]) == ["dev a", "dev b"]
    assert corpus.splits["test"].column_names == ["text", "source"]
    assert corpus.sources[0].hub_id == "org/set"
    with pytest.raises(InputError, match="Could not load data set 'org/other'"):
        load(dataset_name="org/other")


@pytest.mark.parametrize(("split", "option"), [("train", "--train_file"), ("test", "--test_file")])
def test_a_missing_split_names_its_option(split, option):
    with pytest.raises(InputError, match=option):
        load(split)
