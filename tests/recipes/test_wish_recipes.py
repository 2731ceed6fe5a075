"""The recipes, labels and cards of the models that read and group wishes."""

import gzip
import json
from dataclasses import replace
from itertools import pairwise

import pytest
from support.tiny import SUBJECTS, corpus

from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.wish_ranking.encoder import Encoder
from modeling_topic_cfd.wish_ranking.reader import WishReader
from recipes.recipe import ordinary_reviews
from recipes.review_labels import text_hash
from recipes.wishes import phrase_encoder, reader
from recipes.wishes.cards import cards
from recipes.wishes.labelled import BENCHMARK_LABELS, TRAINING_LABELS, labelled_sentences, read_reviews
from recipes.wishes.written import unmarked

# Stated here again, so that no edit of a recipe or of sources.yaml alone can widen it.
FREE_FOR_COMMERCIAL_USE = {
    *("written", "en-clothing", "ko-nsmc", "en-covid-tracing-apps", "de-corona-warn-app", "fr-stopcovid-app"),
    *("it-immuni-app", "fr-apetiz-app", "en-nhs-fft-phase2", "en-banking77", "en-cfpb", "de-cimt-proposals"),
    *("es-muchocine", "ja-quasi-reviews", "ja-economy-watchers", "zh-asap-sample"),
}


@pytest.mark.parametrize("recipe", [reader.ReaderRecipe.read(), phrase_encoder.EncoderRecipe.read()], ids=type)
def test_the_shipped_weights_and_the_screen_learned_only_from_text_that_allows_commercial_use(recipe):
    assert recipe.sources().keys() <= FREE_FOR_COMMERCIAL_USE
    settings = ready.FOLDERS[recipe.origin["detector"]] / ready.SETTINGS_FILE
    config = json.loads(settings.read_text("utf-8"))["config"]
    assert config["origin"] == recipe.origin
    assert config["data_terms"] == {source["credit"]: source["terms"] for source in recipe.sources().values()}


def test_no_review_of_a_benchmark_is_among_the_training_labels():
    """A stock phrase such as "Top" may stand in two corpora, so they are compared one by one."""
    held_out = [review for path in BENCHMARK_LABELS.glob("*.jsonl") for review in read_reviews(path)]
    held_out += [row for split in ("validation", "test") for row in ordinary_reviews(split)["en"]]
    trained_on = [review for path in TRAINING_LABELS.glob("*.jsonl") for review in read_reviews(path)]
    first, second = ({(review["corpus"], review["hash"]) for review in side} for side in (held_out, trained_on))
    assert min(len(first), len(second)) > 20_000
    assert not first & second


def test_the_cards_are_what_the_recipes_and_results_give():
    for path, text in cards().items():
        assert path.read_text("utf-8") == text, "Run python -m recipes.wishes.cards"


def test_written_marks_become_offsets():
    text, asks = unmarked("Add [r:a timer] and [tags|labels], [regret:waited].", "timer")
    assert text == "Add a timer and tags, waited."
    assert [(text[ask["start"] : ask["end"]], ask["kind"], ask["form"], ask["wish"]) for ask in asks] == [
        ("a timer", "product", "request", "timer"),
        ("tags", None, None, "labels"),
        ("waited", "regret", "wish", "timer"),
    ]


def test_a_review_teaches_its_sentences_but_for_those_that_need_their_context():
    asks = [{"start": 16, "end": 23}, {"start": 29, "end": 41, "context_bound": True}]
    review = {"corpus": "en-x", "text": "It crashes. Add a timer. The font is tiny.", "asks": asks, "faults": [[0, 11]]}
    assert [(row["text"], row["asks"], row["fault"]) for row in labelled_sentences(review)] == [
        ("It crashes.", [], 1),
        ("Add a timer.", [{"start": 4, "end": 11}], 0),
    ]


def test_the_readers_recipe_trains_a_model_that_also_reads_past_its_window(encoder, tmp_path, monkeypatch):
    rows = [row for row in corpus(600) if not row["text"].startswith("if")]
    for number, row in enumerate(rows):
        start = row["text"].rindex(" ") + 1
        asks = [{"start": start, "end": len(row["text"]), "kind": "product", "form": "wish"}] if row["label"] else []
        row |= {"row": number, "hash": text_hash(row["text"]), "round": 1 + number % 2, "asks": asks, "fault": 0}
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    (tmp_path / "feedback").mkdir()
    (tmp_path / "feedback" / "en-clothing.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    (tmp_path / "en-clothing.jsonl").write_text(lines)
    monkeypatch.setattr(reader, "TRAINING_LABELS", tmp_path)
    monkeypatch.setattr(reader, "written_sentences", lambda name: rows[:60])

    real = reader.ReaderRecipe.read()
    quick = {"lora_rank": 8, "learning_rate": 1e-2, "head_learning_rate": 1e-2, "num_train_epochs": 3, "use_cpu": True}
    stages = [replace(stage, training=stage.training | quick) for stage in real.stages]
    model = real.model | {"num_hidden_layers": 2, "max_input_length": 20}
    tiny = replace(real, encoder=str(encoder), corpora=["en-clothing"], stages=stages, model=model)
    read = WishReader(reader.build(tiny, tmp_path, tmp_path / "run"), engine="torch")

    plain, wish = "so the harp and the tuba are with the drum", "i wish the oven had a whisk and a ladle"
    long = f"{wish} {' '.join(['so'] * 8)} {wish}"
    nothing, [ask], in_long = read([plain, wish, long])
    assert (nothing, wish[ask.start : ask.end], ask.form) == ([], "ladle", "wish")
    assert in_long[-1].end == len(long) and long[in_long[-1].start - 1] == " "
    assert all(first.end <= second.start for first, second in pairwise(in_long))


def test_the_encoders_recipe_brings_one_wish_together_and_parts_the_others(encoder, tmp_path):
    recipe = replace(phrase_encoder.EncoderRecipe.read(), encoder=str(encoder), steps=250, learning_rate=1e-2)
    encode = Encoder(str(phrase_encoder.build(replace(recipe, lora_rank=8), [SUBJECTS], [SUBJECTS], tmp_path)))
    vectors = encode([word for subject in SUBJECTS for word in subject[:2]])
    expected = [[first // 2 == second // 2 for second in range(6)] for first in range(6)]
    assert (vectors @ vectors.T > recipe.pivot).tolist() == expected
