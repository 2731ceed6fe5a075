"""The default detector's whole build, with its student and its screen, on a tiny encoder."""

import gzip
import json
from dataclasses import replace
from itertools import pairwise

import pytest
import torch
from huggingface_hub import constants
from support.tiny import SENTENCES, SUBJECTS, corpus, probabilities, span_corpus
from transformers import AutoModel

import modeling_topic_cfd as cfd
from modeling_topic_cfd.hub import SCREEN_FILE
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.engines.base import Engine
from modeling_topic_cfd.inference.ready import adapter
from modeling_topic_cfd.wish_ranking.reader import WishReader
from recipes import answers, build, recipe, screen, sentences, student, topics
from recipes.review_labels import text_hash

REAL = recipe.Recipe.named("open")
PLAIN, WISH = "so the harp and the tuba are with the drum", "i wish the oven had a whisk and a ladle"


def last_word(text):
    return [{"start": text.rindex(" ") + 1, "end": len(text), "kind": "product", "form": "wish"}]


@pytest.fixture(scope="module")
def built(encoder, tmp_path_factory):
    """The checkpoint's folder. While the tests of this file run, its packed form is the default detector."""
    folder, held_out = tmp_path_factory.mktemp("build"), corpus(300, seed=2).to_list()
    written = [
        row
        | {"round": 1, "language": "en", "subject": topics.SUBJECTS[row["subject"]]}
        | {"asks": last_word(row["text"]) if row["text"].startswith("i wish") else []}
        for row in span_corpus()
        if row["label"] >= 0 or row["antecedent"]
    ]
    (folder / "reviews").mkdir()
    with gzip.open(folder / "reviews" / "en-clothing.jsonl.gz", "wt") as file:
        file.writelines(json.dumps(row) + "\n" for row in held_out)
    place = {"corpus": "en-clothing", "start": 0, "end": 999}
    labels = [place | {"hash": text_hash(row["text"]), "label": row["label"]} for row in held_out[:30]]

    def quick(stages, **training):
        return [replace(one, passes={"written": 1}, languages=None, training=one.training | training) for one in stages]

    whole = {"learning_rate": 3e-3, "head_learning_rate": 1e-2, "num_train_epochs": 10, "use_cpu": True}
    small = replace(REAL.student, encoder=str(encoder), model=REAL.student.model | {"num_hidden_layers": 1})
    tiny = replace(
        REAL,
        encoder=str(encoder),
        model=REAL.model | {"topic_vocab_size": 64, "max_input_length": 20},
        stages=quick(REAL.stages, **whole | {"lora_rank": 4, "lora_from_layer": 0, "learning_rate": 1e-2}),
        student=replace(small, stages=quick(small.stages, **whole), pool={"en-clothing": 300}, distillation=whole),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sentences, "ordinary_reviews", lambda split: {"en": labels})
        for module in (sentences, build):
            patch.setattr(module, "own_labels", lambda source: written)
        patch.setattr(topics, "_WORDS_BY_LANGUAGE", {"en": 4})
        patch.setattr(topics, "_STEPS", 100)
        patch.setattr(adapter, "hf_hub_download", lambda name, file, **options: encoder / file)
        patch.setattr(ready, "FOLDERS", {ready.DEFAULT: (packed := folder / "packed")})
        patch.setattr(constants, "HF_ASSETS_CACHE", str(folder / "cache"))

        adapter.pack(checkpoint := build.build(tiny, folder, folder / "run"), 12, packed)
        first, tutor = student.first_student(tiny, folder, folder / "first"), answers.Tutor.open(checkpoint, "torch")
        texts = student.lessons(tiny, answers.Tutor.open(first, "torch"), folder)
        adapter.pack(student.distilled(tiny, first, tutor.answers(texts), folder / "second"), 0, packed / ready.STUDENT)
        (packed / SCREEN_FILE).write_bytes(screen.screen_before_student(tiny, tutor, texts, folder).as_bytes())
        yield checkpoint


def test_the_detector_is_trained_calibrated_and_packed(built, tokenizer):
    model, unpacked = (AutoModel.from_pretrained(folder) for folder in (built, cfd.ready_checkpoint()))
    assert probabilities(unpacked, tokenizer, SENTENCES[:2]).argmax(-1).tolist() == [1, 0]
    torch.testing.assert_close(probabilities(unpacked, tokenizer), probabilities(model, tokenizer), atol=0.02, rtol=0)
    assert (unpacked.config.origin, unpacked.config.class_prior) == (REAL.origin, REAL.class_prior)
    assert unpacked.config.temperature != 1
    assert set(unpacked.topic_words(2)[1]) <= set(SUBJECTS[1])


@pytest.fixture
def read_by(monkeypatch):
    """For each number of layers, the token ids that such a torch model has been given."""
    read, score_tokens = {1: [], 2: []}, Engine.score_tokens

    def noting(engine, token_ids):
        read[engine.model.config.num_hidden_layers] += map(tuple, token_ids)
        return score_tokens(engine, token_ids)

    monkeypatch.setattr(Engine, "score_tokens", noting)
    return read


def test_the_screen_and_the_student_spare_the_encoder_and_change_no_label_or_topic(built, read_by):
    texts = corpus(90, seed=5)["text"][:]
    quick = cfd.Detector(engine="torch", screen=True).detect(texts)
    assert len(read_by[2]) < len(read_by[1]) / 2 < len(texts) / 4
    alone = cfd.Detector(engine="torch").detect(texts)
    assert [(row["label"], row["topic"]) for row in quick] == [(row["label"], row["topic"]) for row in alone]
    assert all(row["antecedent"] for row in quick if row["label"] == "counterfactual")


def test_a_short_text_of_no_sure_language_is_screened_unless_its_tokens_are_unfamiliar(built):
    results = cfd.Detector(engine="torch", screen=True).detect([PLAIN, "Ω Ψ Φ Δ"], language="und")
    assert [row["scored_by"] for row in results] == ["screen", "encoder"]


@pytest.mark.parametrize("with_student", [True, False])
def test_the_same_model_reads_wishes_also_past_its_window(built, with_student):
    long = f"{WISH} {' '.join(['so'] * 8)} {WISH}"
    nothing, [ask], in_long = WishReader(None, "torch", with_student)([PLAIN, WISH, long])
    assert (nothing, WISH[ask.start : ask.end], ask.form) == ([], "ladle", "wish")
    assert in_long and all(first.end <= second.start for first, second in pairwise(in_long))


def test_analyze_reads_each_sentence_once(built, read_by, tmp_path, monkeypatch):
    monkeypatch.setattr("modeling_topic_cfd.wish_ranking.models.WishReader", lambda name: WishReader(name, "torch"))
    corpus(60, seed=6).select_columns("text").to_csv(tmp_path / "reviews.csv")
    cfd.analyze(tmp_path / "reviews.csv", engine="torch", screen=True)
    assert len(read_by[1]) == len(set(read_by[1])) == len(set(corpus(60, seed=6)["text"]))
    assert len(read_by[2]) == len(set(read_by[2]))
