import dataclasses
import hashlib
import http.server
import re
import threading
from pathlib import Path
from types import SimpleNamespace

import datasets
import huggingface_hub
import pytest

from modeling_topic_cfd.data.clues import Clues
from modeling_topic_cfd.data.corpus import load_corpus
from modeling_topic_cfd.data.named_sets import NAMED_SETS, RemoteFile
from modeling_topic_cfd.data.options import DataArguments
from modeling_topic_cfd.errors import InputError

REAL_DATA = Path(__file__).parents[3] / "shared" / "data"
needs_real_data = pytest.mark.skipif(not REAL_DATA.is_dir(), reason="the benchmark files are not in ../shared/data")


def load(splits="train", **options):
    return load_corpus(DataArguments(**options), splits.split())


def tsv(*sentences):
    return "sentence\tis_counterfactual\n" + "".join(f"{text}\t{i % 2}\n" for i, text in enumerate(sentences))


def texts(corpus):
    return {split: list(dataset["text"]) for split, dataset in corpus.splits.items()}


@pytest.fixture
def data_dir(write, tmp_path):
    write("amcd/EN_train.tsv", tsv("a", "b", "en test", "DE  Valid"))
    write("amcd/EN_valid.tsv", tsv("c", "de test"))
    write("amcd/EN_test.tsv", tsv("en test"))
    write("amcd/DE_train.tsv", tsv("d", "c"))
    write("amcd/DE_valid.tsv", tsv("de valid"))
    write("amcd/DE_test.tsv", tsv("de test"))
    return str(tmp_path)


@pytest.mark.parametrize("folder", ["", "/amcd"])
@pytest.mark.parametrize("tested_on", [None, "amcd-en,amcd-de"], ids=["alone", "as in an experiment"])
def test_a_set_loses_the_training_sentences_of_its_test_split(data_dir, folder, tested_on):
    corpus = load(dataset_name="amcd-en", test_dataset_name=tested_on, data_dir=data_dir + folder)
    assert texts(corpus) == {"train": ["a", "b", "DE  Valid"]}
    assert corpus.notes == ["Removed 1 training sentence of amcd-en also found in a validation or test split."]


def test_in_own_files_alone_the_overlap_is_only_counted(write):
    corpus = load(train_file=write("mine.csv", "text,label\nx,yes\ny,no\n"), test_file=write("all.txt", "x\nz\n"))
    assert texts(corpus) == {"train": ["x", "y"]}
    assert corpus.notes == ["Kept 1 training sentence of mine.csv also found in a validation or test split."]


def test_mixing_removes_leaks_even_into_splits_not_asked_for(data_dir):
    corpus = load("train validation", dataset_name="amcd-en, amcd-de", data_dir=data_dir)
    assert texts(corpus) == {"train": ["a", "b", "d"], "validation": ["c", "de valid"]}
    assert list(corpus.splits["train"]["source"]) == ["amcd-en", "amcd-en", "amcd-de"]
    assert [source.languages for source in corpus.sources] == [("en",), ("de",)]
    assert corpus.notes == [
        "Removed 2 training sentences of amcd-en also found in a validation or test split.",
        "Removed 1 training sentence of amcd-de also found in a validation or test split.",
        "Removed 1 validation sentence of amcd-en also found in a test split.",
    ]


def test_own_files_add_to_training_and_replace_the_test_split(data_dir, write):
    files = {"train_file": write("mine.csv", "text,label\nx,yes\nen test,no\n"), "test_file": write("new.txt", "b\n")}
    corpus = load("train test", dataset_name="amcd-en", data_dir=data_dir, **files)
    assert texts(corpus) == {"train": ["a", "DE  Valid", "x"], "test": ["b"]}


def test_mistakes(data_dir):
    with pytest.raises(InputError, match=r"Did you mean 'amcd-en'\?"):
        load(dataset_name="amcd_en")
    with pytest.raises(InputError, match=r"amcd-ja needs JP_train\.tsv"):
        load(dataset_name="amcd-ja", data_dir=data_dir)


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serves a set called "tiny" on loopback, with an empty cache."""
    state = SimpleNamespace(body=tsv("a", "b").encode(), status=200, requests=0, cache=tmp_path)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            self.send_response(state.status)
            self.end_headers()
            self.wfile.write(state.body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        files = {"train": RemoteFile("train.tsv", hashlib.sha256(state.body).hexdigest())}
        tiny = dataclasses.replace(NAMED_SETS["amcd-en"], base_url=f"http://127.0.0.1:{httpd.server_port}", files=files)
        monkeypatch.setitem(NAMED_SETS, "tiny", tiny)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(huggingface_hub, "cached_assets_path", lambda *parts: tmp_path)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        yield state
        httpd.shutdown()


def test_a_download_is_cached_and_repaired(server, monkeypatch):
    assert texts(load(dataset_name="tiny")) == {"train": ["a", "b"]}
    (server.cache / "train.tsv").write_text("damaged")
    load(dataset_name="tiny")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert texts(load(dataset_name="tiny")) == {"train": ["a", "b"]}
    assert (server.requests, [path.name for path in server.cache.iterdir()]) == (2, ["train.tsv"])


@pytest.mark.parametrize(("change", "reason"), [({"status": 404}, "404"), ({"body": b"other"}, "wrong SHA-256")])
def test_a_failed_download_leaves_nothing_and_explains_data_dir(server, change, reason):
    vars(server).update(change)
    with pytest.raises(InputError, match=rf"{reason}.*\n.*--data_dir"):
        load(dataset_name="tiny")
    assert not list(server.cache.iterdir())


def test_offline_makes_no_request(server, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"HF_HUB_OFFLINE.*\n.*--data_dir"):
        load(dataset_name="tiny")
    assert server.requests == 0


@needs_real_data
@pytest.mark.parametrize(
    ("name", "sizes", "test_positives"),
    [
        ("amcd-en", [4018, 335, 670], 131),
        ("amcd-en-ext", [7997, 666, 1334], 139),
        ("amcd-de", [5594, 466, 934], 650),
        ("amcd-ja", [5553, 463, 934], 96),
        ("semeval2020", [11699, 1297, 7000], 738),
        ("mrpc", [3669, 407, 1725], 1147),
    ],
)
def test_the_sizes_without_overlap(name, sizes, test_positives, caplog):
    corpus = load("train validation test", dataset_name=name, data_dir=str(REAL_DATA))
    assert [len(dataset) for dataset in corpus.splits.values()] == sizes
    assert sum(corpus.splits["test"]["label"]) == test_positives
    assert "differs from the published file" not in caplog.text


@needs_real_data
def test_the_sets_with_spans_or_three_classes_and_the_clue_lists():
    spans = load("test", dataset_name="semeval2020-spans", data_dir=str(REAL_DATA)).splits["test"]
    assert (len(spans), None in spans["antecedent"]) == (1950, False)
    corpus = load("train test", dataset_name="clipeval", data_dir=str(REAL_DATA))
    assert [len(dataset) for dataset in corpus.splits.values()] == [1280, 371]
    assert corpus.label_names == ["negative", "neutral", "positive"]
    assert {"wish", "hätte", "あれば"} <= set(Clues.load("amcd", str(REAL_DATA)).phrases)


def test_other_sets_can_take_the_place_of_the_test_split(data_dir):
    corpus = load("train validation test", dataset_name="amcd-en", test_dataset_name="amcd-de", data_dir=data_dir)
    assert texts(corpus) == {"train": ["a", "b", "DE  Valid"], "validation": ["c"], "test": ["de test"]}


def test_validation_splits_can_be_predicted_in_place_of_test_splits(data_dir, write):
    write("semeval2020/subtask1_train.csv", "sentence,gold_label\n" + "".join(f"s{i},{i % 2}\n" for i in range(40)))
    write("semeval2020/subtask1_test.csv", "sentence,gold_label\ns,1\n")
    held_out = texts(load("validation", dataset_name="semeval2020", data_dir=data_dir))["validation"]
    options = {"test_dataset_name": "amcd-en,amcd-de,semeval2020", "predict_split": "validation", "data_dir": data_dir}
    corpus = load("train validation test", dataset_name="amcd-en", **options)
    assert texts(corpus) == {"train": ["a", "b"], "validation": ["c"], "test": ["c", "de valid", *held_out]}
    alone = texts(load("train test", dataset_name="semeval2020", predict_split="validation", data_dir=data_dir))
    assert (alone["test"], len(alone["train"])) == (held_out, 36)
    with pytest.raises(InputError, match="test or validation"):
        load("test", dataset_name="amcd-en", predict_split="dev")


def test_amcd_has_its_html_entities_decoded(write, tmp_path):
    write("amcd/DE_test.tsv", tsv("W&auml;re &#34;gut&#34;", "H&M"))
    assert texts(load("test", dataset_name="amcd-de", data_dir=str(tmp_path)))["test"] == ['Wäre "gut"', "H&M"]


def test_mrpc_keeps_its_quotes_and_clipeval_loses_them(write, tmp_path):
    write("mrpc/msr_paraphrase_test.txt", '\ufeffQuality\t#1 String\t#2 String\r\n1\t"Go, he said.\tGo"\r\n0\ta\tb\r\n')
    write("clipeval/entity_test1.txt", '"Well, ""fine""."\n0\nIt hurt.\n2\nSo.\n1\n')
    pairs, events = (
        load("test", dataset_name=name, data_dir=str(tmp_path)).splits["test"] for name in ("mrpc", "clipeval")
    )
    assert (pairs[0]["text"], pairs[0]["text_pair"], pairs["label"][:]) == ('"Go, he said.', 'Go"', [1, 0])
    assert (events[0]["text"], events["label"][:]) == ('Well, "fine".', [2, 0, 1])


def test_paws_x_comes_from_the_hub(monkeypatch):
    asked, rows = [], datasets.Dataset.from_dict({"sentence1": ["a", "b"], "sentence2": ["c", "d"], "label": [0, 1]})
    monkeypatch.setattr(datasets, "load_dataset", lambda *names: asked.append(names) or {"test": rows})
    assert load("test", dataset_name="paws-x").splits["test"]["text_pair"][:] == ["c", "d"]
    assert asked == [("google-research-datasets/paws-x", "en")]


@needs_real_data
def test_the_english_sets_mix_without_leaks():
    found = texts(load("train validation test", dataset_name="amcd-en,amcd-en-ext", data_dir=str(REAL_DATA)))
    assert not set(found["train"]) & set(found["validation"] + found["test"])
    assert [len(split) for split in found.values()] == [10382, 335 + 666 - 38 - 42, 670 + 1334]


def test_every_download_is_pinned_to_a_commit():
    """A hash from a local copy says nothing about what a bare address serves."""
    for named in NAMED_SETS.values():
        assert re.match(r"https://raw.githubusercontent.com/[^/]+/[^/]+/[0-9a-f]{40}/", named.base_url)
