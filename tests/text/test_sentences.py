import random
import re

import pytest

from modeling_topic_cfd.text.sentences import is_blank, split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


# A bar marks each end.
@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Smith paid $3.50 for it.| Mr. Jones didn't.| Why?| Nobody knows!",
        "I like fruit, e.g. Apples, vs. The rest.| J. R. Tolkien lived in the U.S. Army base.",
        "It has cables, plugs etc.| The box was torn.| I said no.| See No. 5 on p. 12.",
        "I gave it 5.| Batteries died.| So did I.| Returns don't.| Nobody plugs it in.| Go.| Now.",
        "it broke.| i wish it had not.| it is approx. the size of a 5 oz. cup",
        "It broke.|I wish it hadn't.| See amazon.com or https://a.com/x.The?Q=1 now.",
        'He said "Stop."| Then he left.| "Really?" she asked.| It is (wow!) small.',
        "Das ist z. B. Mist, bzw. Schrott.| Es kostet ca. 5 Euro inkl. Versand.| Es gibt z.B. Die Ärzte.",
        "Am 3. Mai kam es, d. h. Montag.| Beim 2. Versuch ging es.| Es kam am 3.| Das war 2019.| Gut.",
        "Kabel, Stecker usw.| Leider fehlte Nr. 4 für 1.299,50 Euro.| Die elektr. Bürste ist gut.",
        "良かった。|でも「高い。」と思った！|本当？|「重い。大きい。」と母が言った。|３．５キロです。",
        "He left 😀.| Then 😀😀 came 𠮷野.| Great! 😀👍🏽| Would buy again.😍| Nice 👨‍👩‍👧",
        "Love it 😍| Would buy again. :)| The end.| I ❤️ This one",
        "A hard-wrapped\nLine goes\r\non.|\nNext one",
        "No stop|\n\nNext|\r\n \r\nThird|\u2029Fourth",
        "Pros:|\n- light|\n- cheap|\n1. First thing|\n2. Second thing",
        "It was good\n- but dear.",
        "... Well.| Yes!!! ???",
        "Cut \ud83d here.| Null \x00 there.",
        "👍",
        "壊れた。（笑）|買うかも？ｗ",
        "Scho\u0308ne Tu\u0308r.| Gut etc.| Wa\u0308re es so.\xa0|ich\xa0auch",
        "<b>It broke.</b>| <i>Very</i> sad.|<b>No.</b>",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert sentences(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


def test_tags_end_a_sentence_and_are_left_out():
    assert sentences("<p>One<br>two<BR /><br/>three, e.g.</p> a < b") == ["One", "two", "three, e.g.", "a < b"]
    assert [is_blank(text) for text in ("", " <br />\n\u3000", "<b>", "<br>.")] == [True, True, False, False]


def test_no_character_is_lost_or_repeated():
    parts = [
        *"ab I.。!?「」\"')😀\ufe0f\n\r\t\x85\x1c\u2028\ud83d𠮷-1と@",
        "<br>",
        ". ",
        "The ",
        "z. B.",
        ":D",
        "\n- ",
        "\n\n",
    ]
    draw = random.Random(0)
    for _ in range(5000):
        text = "".join(draw.choices(parts, k=draw.randrange(25)))
        found = sentences(text)
        assert all(sentence and sentence == sentence.strip() for sentence in found), ascii(text)
        assert re.sub(r"\s", "", "".join(found)) == re.sub(r"<br>|\s", "", text), ascii(text)
        assert is_blank(text) == (not found), ascii(text)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("If I had known... I would not have bought it.", 1),
        ("If it were under 10 lbs. I would have kept it.", 1),
        ("It broke. I would not buy it again.", 2),
        ('Great fit.<div class="a">I wish it were red<br  />Really', 3),
    ],
)
def test_an_if_clause_keeps_its_consequent_and_tags_may_have_attributes(text, count):
    assert len(split_sentences(text)) == count
