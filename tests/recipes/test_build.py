"""A ready detector's whole build, on a tiny encoder."""

import gzip
import json
from dataclasses import replace

import torch
from support.tiny import SENTENCES, SUBJECTS, corpus, probabilities, span_corpus
from transformers import AutoModel

from modeling_topic_cfd.inference.ready import adapter
from recipes import build, recipe, topics
from recipes.review_labels import text_hash


def test_the_default_recipe_trains_calibrates_and_packs_a_detector(encoder, tokenizer, tmp_path, monkeypatch):
    written = [
        row | {"round": 1, "language": "en", "subject": topics.SUBJECTS[row["subject"]]}
        for row in span_corpus()
        if row["label"] >= 0 or row["antecedent"]
    ]
    held_out = corpus(30, seed=2).to_list()
    (tmp_path / "reviews").mkdir()
    with gzip.open(tmp_path / "reviews" / "en-clothing.jsonl.gz", "wt") as file:
        file.writelines(json.dumps(row) + "\n" for row in held_out)
    place = {"corpus": "en-clothing", "start": 0, "end": 999}
    labels = [place | {"hash": text_hash(row["text"]), "label": row["label"]} for row in held_out]
    monkeypatch.setattr(recipe, "ordinary_reviews", lambda split: {"en": labels})
    for module in (recipe, build):
        monkeypatch.setattr(module, "own_labels", lambda source: written)
    monkeypatch.setattr(topics, "_WORDS_BY_LANGUAGE", {"en": 4})
    monkeypatch.setattr(topics, "_STEPS", 100)
    monkeypatch.setattr(adapter, "hf_hub_download", lambda name, file, **options: encoder / file)

    real = recipe.Recipe.named("open")
    quick = {"lora_rank": 4, "lora_from_layer": 0, "learning_rate": 1e-2, "num_train_epochs": 8, "use_cpu": True}
    stages = [replace(stage, passes={"written": 1}, training=stage.training | quick) for stage in real.stages]
    tiny = replace(real, encoder=str(encoder), stages=stages, model=real.model | {"topic_vocab_size": 64})
    built = build.build(tiny, tmp_path, tmp_path / "run")
    adapter.pack(built, 8, tmp_path / "packed")
    adapter.unpack(tmp_path / "packed", tmp_path / "unpacked")

    model, unpacked = (AutoModel.from_pretrained(folder) for folder in (built, tmp_path / "unpacked"))
    assert probabilities(unpacked, tokenizer, SENTENCES[:2]).argmax(-1).tolist() == [1, 0]
    torch.testing.assert_close(probabilities(unpacked, tokenizer), probabilities(model, tokenizer), atol=0.02, rtol=0)
    assert (unpacked.config.origin, unpacked.config.class_prior) == (real.origin, real.class_prior)
    assert unpacked.config.temperature != 1
    assert set(unpacked.topic_words(2)[1]) <= set(SUBJECTS[1])
