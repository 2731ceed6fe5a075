"""The real wish reader and phrase encoder, on the default engine. The first run downloads their encoders."""

import json
import sys

import pytest
from support.processes import run
from support.wishes import read_lines, write_finds

from benchmarks.wish_scores import b_cubed

WISHES = {
    ("product", "longer"): [
        "Lovely coat, but I wish it were a tad longer.",
        "I WISH IT WASN’T SO SHORT",
        "If it had been two inches longer I would have kept it.",
        "Ich wünschte, es wäre etwas länger.",
        "Schön, aber es hätte nicht so kurz sein sollen.",
        "もう少し長ければ良かったです。",
    ],
    ("product", "shorter"): [
        "I wish it were shorter instead of longer.",
        "Would be perfect if it weren't so long.",
        "Es könnte kürzer sein.",
        "もっと短くしてほしかった。",
    ],
    ("product", "longer cable"): [
        "I wish the power cord were longer.",
        "A longer cable would have been nice.",
        "Das Kabel hätte länger sein können.",
        "音は良いが、ケーブルがもう少し長ければ完璧でした。",
    ],
    ("product", "battery life"): [
        "I wish the battery lasted longer.",
        "Der Akku könnte länger halten.",
        "バッテリーがもっと長持ちすれば星五つでした。",
    ],
    ("product", "cheaper"): [
        "Wish it weren't so expensive.",
        "The price should have been lower.",
        "もう少し安いと嬉しい。",
    ],
    ("product", "instructions"): [
        "A manual would have saved me hours.",
        "Eine Anleitung hätte mir viel Zeit erspart.",
        "Bei dem Preis hätte man ruhig ein Handbuch beilegen können.",
        "説明書を付けてほしかったです。",
    ],
    ("product", "pockets"): ["Would have been better with pockets.", "I wish Acme would add pockets."],
    ("product", "no pockets"): ["I wish it had no pockets.", "Would have been better without pockets."],
    ("product", "dark mode"): [
        "Please add a dark mode.",
        "There's no night theme, which hurts my eyes.",
        "Il manque un mode sombre.",
        "Por favor, pongan un modo oscuro.",
        "Falta um tema escuro.",
        "Graag een donkere modus toevoegen.",
        "Sarebbe utile un tema scuro.",
        "希望增加夜间模式",
        "다크모드 추가해주세요",
    ],
    ("regret", "size down"): [
        "I probably should have sized down.",
        "I should have gone down a size.",
        "Ich hätte eine Nummer kleiner bestellen sollen.",
    ],
    ("regret", "size up"): ["Should've ordered a size up.", "I should have gone one size bigger."],
    ("regret", "read the reviews"): [
        "I should have read the reviews first.",
        "Hätte ich die Bewertungen gelesen!",
        "レビューを読んでから買えばよかった。",
    ],
    ("regret", "not buy it"): ["I wish I hadn't bought it.", "買わなければよかった。"],
    ("praise", None): [
        "Wish I had bought it sooner!",
        "Ich hätte es früher kaufen sollen.",
        "もっと早く買えばよかった。",
    ],
    (None, None): [
        "I wish it had worked.",
        "Otherwise I would have kept it.",
        "If I had sized down, it would have been too tight.",
        "It crashes on upload, please fix.",
        "I can't log in since the update.",
        "The food was awful.",
        "No ads, which is great.",
        "Needs more features.",
        "Show More",
    ],
}
SEVERAL = "Please add tags, a search bar and nested folders."
TEXTS = [text for texts in WISHES.values() for text in texts]
EXPECTED = [key for key, texts in WISHES.items() for _ in texts]


@pytest.fixture(scope="module")
def asks(users_hub_cache, tmp_path_factory):
    found = write_finds(tmp_path_factory.mktemp("ready") / "found.jsonl", [*TEXTS, SEVERAL, None])
    output = found.with_name("asks.jsonl")
    run(
        [sys.executable, "-m", "modeling_topic_cfd", "wishes", str(found), "--sentences", str(output)],
        **users_hub_cache,
    )
    return read_lines(output)


def test_the_kinds_are_right_and_what_asks_for_nothing_is_left_alone(asks):
    kinds = {ask["row"]: ask["kind"] for ask in asks if ask["kind"] != "other"}
    wrong = [text for row, text in enumerate(TEXTS) if kinds.get(row) != EXPECTED[row][0]]
    assert len(wrong) <= 0.1 * len(TEXTS), json.dumps(wrong, ensure_ascii=False)
    assert not {"Wish it weren't so expensive.", "I WISH IT WASN’T SO SHORT"} & set(wrong)


def test_a_sentence_with_three_wishes_gives_three_whole_phrases(asks):
    found = sorted((ask["clause"], ask["form"]) for ask in asks if ask["sentence"] == SEVERAL)
    assert found == [("a search bar", "request"), ("nested folders", "request"), ("tags", "request")]


def groups_of(asks):
    """By sentence."""
    return {ask["sentence"]: (ask["kind"], ask["rank"]) for ask in asks if ask["rank"]}


def test_grouping_beats_leaving_every_sentence_alone(asks):
    wishes, texts = zip(*((key, text) for key, text in zip(EXPECTED, TEXTS, strict=True) if key[1]), strict=True)
    ours, alone = (b_cubed(wishes, list(map(groups.get, texts)))["value"] for groups in (groups_of(asks), {}))
    assert ours > alone + 0.1


def test_one_wish_meets_in_six_languages(asks):
    groups, (first, _, *others) = groups_of(asks), WISHES["product", "dark mode"][:7]
    assert {groups.get(text) for text in others} == {groups[first]}


@pytest.mark.parametrize(
    "opposites",
    [
        ("Lovely coat, but I wish it were a tad longer.", "もっと短くしてほしかった。"),
        ("I probably should have sized down.", "I should have gone one size bigger."),
        pytest.param(
            ("Would be perfect if it weren't so long.", "Schön, aber es hätte nicht so kurz sein sollen."),
            marks=pytest.mark.xfail(reason="The encoder confuses negated opposites, as its card says."),
        ),
    ],
)
def test_opposites_stay_apart(asks, opposites):
    groups = groups_of(asks)
    assert groups[opposites[0]] != groups.get(opposites[1])
