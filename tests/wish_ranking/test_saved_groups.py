import pytest
from support.wishes import write_finds

import modeling_topic_cfd as cfd

JANUARY = (
    ["I wish it had pockets."] * 5
    + ["I wish it had a charger."] * 4
    + ["I wish it had a cable."] * 3
    + ["I wish it were longer."] * 2
    + [None]
)
FEBRUARY = ["Wish it had an adapter.", "I wish it were shorter.", "Wish it was shorter!", "Wish it had a pocket.", None]


@pytest.fixture
def january(tmp_path):
    return write_finds(tmp_path / "january.jsonl", JANUARY)


@pytest.fixture
def february(tmp_path):
    return write_finds(tmp_path / "february.jsonl", FEBRUARY)


@pytest.fixture
def groups(january, tmp_path, wishes):
    wishes(january, "--save-groups", tmp_path / "groups.yaml")
    return tmp_path / "groups.yaml"


def edit(path, old, new, encoding="utf-8", newline="\n"):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding, newline=newline)


def counts(lines):
    return [(line["rank"], line["name"], line["documents"], line["new"]) for line in lines]


def test_unedited_groups_give_the_same_ranking(january, groups, wishes):
    assert wishes(january, "--groups", groups) == wishes(january)


def test_next_month_has_the_same_groups_and_new_wishes_are_marked(february, groups, wishes):
    assert counts(wishes(february, "--groups", groups)) == [
        (1, "Shorter", 2, True),
        (2, "Pockets", 1, False),
        (3, "Charger", 1, False),
        (4, "Cable", 0, False),
        (5, "Longer", 0, False),
    ]


def test_groups_can_be_renamed_merged_and_dropped(january, groups, wishes):
    edit(groups, '"Charger"', "Power")
    edit(groups, '"Cable"', '"power "')
    edit(groups, '"Pockets", kind: product, drop: no', '"Pockets", kind: product, drop: Yes')
    edit(groups, '"Longer", kind: product', "No, kind: regret")
    lines = wishes(january, "--groups", groups)
    assert counts(lines) == [(1, "Power", 7, False), (1, "No", 2, False), (None, "Dropped: Pockets", 5, False)]
    assert lines[1]["kind"] == "regret"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(encoding, january, groups, wishes):
    edit(groups, "Pockets", "Täschchen", encoding, "\r\n")
    assert wishes(january, "--groups", groups)[0]["name"] == "Täschchen"


def test_extending_the_file_keeps_the_edits_and_adds_the_new_wishes(february, groups, wishes):
    edit(groups, "Charger", "Power")
    before = wishes(february, "--groups", groups, "--save-groups", groups)
    after = wishes(february, "--groups", groups)
    assert [line | {"new": False} for line in before] == after != before
    assert "Power" in [line["name"] for line in after]


def test_a_name_with_odd_characters_is_read_back(tmp_path, wishes):
    path = write_finds(tmp_path / "odd.jsonl", ['I wish it had a "lid"\x9d{#}🙂.'] * 2 + [None])
    saved = wishes(path, "--save-groups", tmp_path / "odd.yaml")
    assert "\x9d" in saved[0]["name"]
    assert wishes(path, "--groups", tmp_path / "odd.yaml") == saved


def test_the_file_remembers_its_encoder(february, groups, command):
    assert "New wishes (1 of 1)" in command("wishes", february, "--groups", groups).out


def test_saved_groups_are_not_overwritten(january, groups, refusal):
    assert "exists" in refusal("wishes", january, "--save-groups", groups)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Pockets"', '"Pockets', "line 10"),
        ('"Pockets"', "Pockets, please", "with the name in quotes"),
        ('"Pockets"', '""', "product-1 has no name"),
        ("drop: no}", "drop: maybe}", "Write yes or no"),
        ("kind: product", "kind: idea", "'idea'"),
        ("product-1: {name", "pockets: {name", "pockets has no phrases"),
        ("product-2: {name", "product-1: {name", "line 11: 'product-1' occurs twice"),
        ('name: "Pockets"', 'name: "Bags", name: "Pockets"', "'name' occurs twice"),
        ("format_version: 2", "format_version: 3", "reads up to 2"),
        ("phrases:", "words:", "product-1 has no phrases"),
        ("moved:", "moved: [{to: Pokets, sentence: Hello}]", "moved to 'Pokets', which is no group"),
        ("moved:", "moved: [{to: Pockets}]", "lacks 'sentence'"),
    ],
)
def test_a_wrong_edit_is_named(old, new, message, january, groups, refusal):
    edit(groups, old, new)
    assert message in refusal("wishes", january, "--groups", groups)


def test_a_wish_of_ones_own_collects_its_asks_also_from_saved_groups(january, february, groups, wishes):
    edit(groups, "groups:\n", "groups:\n  Power: [Adapter, a cord]\n")
    first = wishes(january, "--groups", groups, "--save-groups", groups)
    assert counts(first)[:2] == [(1, "Power", 7, False), (2, "Pockets", 5, False)]
    assert wishes(january, "--groups", groups) == first
    assert (2, "Power", 1, False) in counts(wishes(february, "--groups", groups))


def test_own_wishes_need_no_saved_groups_and_may_be_a_dict(january, write, wishes, sentence_encoder):
    lines = wishes(january, "--groups", write("own.yaml", "Power: adapter, cord\nTimer:\n"))
    frame = cfd.wishes(january, groups={"Power": ["adapter", "cord"], "Timer": []}, encoder=sentence_encoder)
    expected = [("Power", 7), ("Pockets", 5), ("Longer", 2), ("Timer", 0)]
    assert [(line["name"], line["documents"]) for line in lines] == expected
    assert list(zip(frame["name"], frame["documents"], strict=True)) == expected


def test_moved_sentences_stay_where_they_were_put_and_take_no_others_along(tmp_path, wishes):
    odd = ["I wish it had pockets, my dear.", "Wish it had pockets and a cable!", "Please: pockets."]
    found, groups = write_finds(tmp_path / "found.jsonl", JANUARY + odd), tmp_path / "groups.yaml"
    wishes(found, "--save-groups", groups)
    moves = [
        '{to: Longer, sentence: "i wish it had  POCKETS, my dear."}',
        f'{{to: no wish, wanted: cable, sentence: "{odd[1]}"}}',
        f'{{to: ungrouped, sentence: "{odd[2]}"}}',
    ]
    edit(groups, "moved:", f"moved: [{', '.join(moves)}]")
    for more in (["--save-groups", groups], []):
        assert {line["name"]: line["documents"] for line in wishes(found, "--groups", groups, *more)} == {
            **{"Pockets": 6, "Charger": 4, "Cable": 3, "Longer": 3},
            **{"Wishes that fit no group": 1, "Marked as no wish": 1},
        }
