"""The real default detector. Its first run on a machine downloads XLM-R base into the user's Hugging Face cache."""

import json
import sys

import pytest
from support.processes import run

SENTENCES = {
    "The kettle is fine, but I wish the cord were longer.": True,
    "I would recommend this hotel to anyone.": False,
    "Mit einem stärkeren Akku wäre das Gerät perfekt gewesen.": True,
    "Wenn es regnet, bleibt die Jacke trocken.": False,
    "もう一回り大きいサイズにすればよかったです。": True,
    "軽くて使いやすいので、買ってよかったです。": False,
    "早知道这么难用就不买了。": True,
    "La tempête aurait fait deux blessés, selon la mairie.": False,
    "Si j'avais su, je ne l'aurais pas commandé.": True,
    "Ojalá hubiera leído las opiniones antes.": True,
    "Se o cabo fosse maior, eu daria cinco estrelas.": True,
    "배송이 빠르고 품질도 좋아요.": False,
}


@pytest.mark.parametrize("flags", [[], ["--engine", "torch", "--screen"]], ids=["default", "torch"])
def test_it_labels_sentences_in_eight_languages_and_marks_their_spans(users_hub_cache, flags):
    texts = [part for text in SENTENCES for part in ("--text", text)]
    command = [sys.executable, "-m", "modeling_topic_cfd", "detect", *flags, *texts]
    done = run(command, **users_hub_cache)
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert {row["sentence"]: row["label"] == "counterfactual" for row in rows} == SENTENCES
    assert rows[0]["antecedent"]["text"] == "I wish the cord were longer"
    assert rows[2]["consequent"]["text"] == "wäre das Gerät perfekt gewesen"
    assert [rows[place]["scored_by"] for place in (0, 1, -1)] == ["encoder", "screen", "screen"]
    assert "ready:open, version 2, whose weights allow commercial use" in done.stderr
