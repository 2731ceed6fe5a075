"""The recipes, labels and cards of the models that read and group wishes."""

from dataclasses import replace
from itertools import chain

from support.tiny import SUBJECTS

from modeling_topic_cfd.wish_ranking.encoder import Encoder
from recipes.sentences import ordinary_reviews
from recipes.wishes import phrase_encoder
from recipes.wishes.cards import cards
from recipes.wishes.labelled import BENCHMARK_LABELS, TRAINING_LABELS, labelled_sentences, read_reviews
from recipes.wishes.written import unmarked


def test_no_review_of_a_benchmark_is_among_the_training_labels():
    """A stock phrase such as "Top" may stand in two corpora, so they are compared one by one."""
    held_out = [review for path in BENCHMARK_LABELS.glob("*.jsonl") for review in read_reviews(path)]
    held_out += [row for split in ("validation", "test") for row in chain(*ordinary_reviews(split).values())]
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


def test_a_review_teaches_its_sentences_but_no_ask_that_needs_its_context():
    asks = [{"start": 16, "end": 23}, {"start": 29, "end": 41, "context_bound": True}]
    review = {"corpus": "en-x", "text": "It crashes. Add a timer. The font is tiny.", "asks": asks, "faults": [[0, 11]]}
    review["counterfactuals"] = [{"start": 12, "end": 24, "antecedent": [16, 23], "consequent": None}]
    assert [(row["asks"], row["fault"], row["label"], row["antecedent"]) for row in labelled_sentences(review)] == [
        ([], 1, 0, None),
        ([{"start": 4, "end": 11}], 0, 1, [4, 11]),
        (None, 0, 0, None),
    ]


def test_the_encoders_recipe_brings_one_wish_together_parts_the_others_and_judges_names(encoder, tmp_path):
    recipe = replace(phrase_encoder.EncoderRecipe.read(), encoder=str(encoder), steps=250, learning_rate=1e-2)
    wishes = [[(word, word == subject[0]) for word in subject] for subject in SUBJECTS]
    built = phrase_encoder.build(replace(recipe, lora_rank=8), {sort: [wishes] for sort in recipe.shares}, tmp_path)
    rows = Encoder(str(built))([word for subject in SUBJECTS for word in subject[:2]])
    vectors, expected = rows[:, :-1], [[first // 2 == second // 2 for second in range(6)] for first in range(6)]
    assert (vectors @ vectors.T > recipe.pivot).tolist() == expected
    assert (rows[:, -1] > 0).tolist() == [True, False] * 3
