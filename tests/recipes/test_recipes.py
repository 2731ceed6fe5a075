"""The recipes, labels and cards of the ready detectors."""

import gzip
import json
from dataclasses import replace

import pytest
import yaml
from support.tiny import REPOSITORY, corpus

from modeling_topic_cfd import InputError
from modeling_topic_cfd.inference import ready
from recipes.cards import cards
from recipes.recipe import Recipe, ScreenRecipe, Stage, source_of
from recipes.review_labels import read_labels, text_hash, with_text
from recipes.score import character_f1
from recipes.sentences import ordinary_reviews, own_labels, training_set
from recipes.thinning import passes_over
from recipes.wishes.phrase_encoder import EncoderRecipe

# Stated here again, so that no edit of a recipe or of sources.yaml alone can widen it.
FREE_FOR_COMMERCIAL_USE = {
    *("written", "en-clothing", "ko-nsmc", "tatoeba", "en-covid-tracing-apps", "de-corona-warn-app", "en-cfpb"),
    *("fr-stopcovid-app", "it-immuni-app", "fr-apetiz-app", "en-nhs-fft-phase2", "en-banking77", "de-cimt-proposals"),
    *("es-muchocine", "ja-quasi-reviews", "ja-economy-watchers", "zh-asap-sample", "en-sotu", "en-gum-wikinews"),
}
OWN_SOURCES = yaml.safe_load((REPOSITORY / "recipes" / "sources.yaml").read_text("utf-8"))
RECIPES = {"open": Recipe.named("open"), "large": Recipe.named("large"), "phrases": EncoderRecipe.read()}


@pytest.mark.parametrize("name", ["open", "phrases"])
def test_the_default_models_are_fitted_only_on_text_that_allows_commercial_use(name):
    sources = RECIPES[name].sources()
    assert sources.keys() <= FREE_FOR_COMMERCIAL_USE
    assert {source_of(row["corpus"]) for one in sources for row in own_labels(one) if "corpus" in row} <= sources.keys()


@pytest.mark.parametrize(
    "change",
    [
        {"calibration": ["pt-b2w"]},
        {"feedback": ["pt-b2w"]},
        {"screen": ScreenRecipe(unlabelled={"pt-b2w": 1})},
        {"screen": ScreenRecipe(cutoffs_on={"pt": {"pt-b2w": 1}})},
        {"student": replace(RECIPES["open"].student, pool={"pt-b2w": 1})},
        {"student": replace(RECIPES["open"].student, stages=[Stage({"pt-b2w": 1}, {})])},
    ],
)
def test_every_stage_counts_among_the_sources(change):
    assert "pt-b2w" in replace(RECIPES["open"], **change).sources()


@pytest.mark.parametrize("name", RECIPES)
def test_the_shipped_weights_carry_their_recipes_terms_and_sources(name):
    folder = ready.FOLDERS[f"ready:{name}"]
    recipe, config = RECIPES[name], json.loads((folder / ready.SETTINGS_FILE).read_text("utf-8"))["config"]
    assert config["origin"] == recipe.origin
    assert config["origin"]["commercial"] == all(source["commercial"] for source in recipe.sources().values())
    assert config["data_terms"] == {source["credit"]: source["terms"] for source in recipe.sources().values()}


def test_no_review_of_the_benchmark_is_among_the_training_labels():
    held_out = {
        row["hash"] for split in ("validation", "test") for rows in ordinary_reviews(split).values() for row in rows
    }
    trained_on = {row["hash"] for source in OWN_SOURCES for row in own_labels(source) if "hash" in row}
    assert min(len(held_out), len(trained_on)) > 5000
    assert not held_out & trained_on


def test_no_sentence_of_the_behavioural_suite_was_written_for_training():
    suite = {row["text"] for row in read_labels(REPOSITORY / "benchmarks" / "data" / "behaviour.csv")}
    assert len(suite) == 860
    assert not suite & {row["text"] for row in own_labels("written")}


def test_the_cards_are_what_the_recipes_and_results_give():
    for path, text in cards().items():
        assert path.read_text("utf-8") == text, "Run python -m recipes.cards"


def test_labels_find_their_review_by_its_hash_and_a_missing_one_is_named(tmp_path):
    review = "Good. I wish it were blue."
    (tmp_path / "reviews").mkdir()
    lines = [json.dumps({"text": text}) for text in ("Another review.", review)]
    (tmp_path / "reviews" / "shop.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    label = {"corpus": "shop", "row": 7, "hash": text_hash(review), "start": "6", "end": "26"}
    assert with_text([label], tmp_path)[0]["text"] == "I wish it were blue."
    with pytest.raises(InputError, match="labelled as row 7"):
        with_text([label | {"hash": "0"}], tmp_path)


def test_a_stage_reads_each_round_as_often_as_it_says(tmp_path):
    rounds = [int(row["round"]) for row in own_labels("written")]
    read = training_set(RECIPES["open"], Stage(passes={"written": 1}, training={}, rounds={3: 2}), tmp_path)
    assert len(read) == 2 * rounds.count(3) > 0


@pytest.mark.parametrize("smaller", [1, 0])
def test_thinning_keeps_the_smaller_class_in_each_pass_and_reaches_every_sentence_in_eight(smaller):
    source = corpus(300).add_column("number", list(range(300)))
    source = source.map(lambda row: {"label": int(row["label"] == smaller), "asks": None})
    one, eight = passes_over(source, 1), passes_over(source, 8)
    assert (one["label"][:].count(smaller), len(one)) == (100, 100 + 40 + 20)
    assert set(eight["number"]) == set(range(300))


def test_character_f1_counts_a_character_only_in_the_same_kind_of_span():
    gold = {"antecedent": (0, 10), "consequent": (10, 20)}
    assert character_f1(gold, gold) == 1
    assert character_f1({"antecedent": (0, 20), "consequent": None}, gold) == 0.5
