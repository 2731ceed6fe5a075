"""Sentence offsets slice the source, and lose none of it."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_topic_cfd.text.sentences import is_blank, split_sentences

PIECES = [
    *".!?。！「」()\"' \n\t\u00a0\u2029",
    *("...", ". ", "\r\n", "\n\n", "\n- ", "\n1. ", "<br>", "</p>", "<b>", "</b>", ":)", "😀", "𠮷", "\ud83d"),
    *("I would", "It", "but", "Dr.", "z.B.", "am 3.", "Wäre", "軽ければ", "と", "www.a.com", "e\u0301"),
    *(
        "&nbsp;",
        "&#34;",
        "&#128512;",
        "&amp;lt;",
        "&x𠮷;",
        "&lt;br&gt;",
        "\\n",
        "C:\\😀",
        "…",
        "(笑)",
        "ㅋㅋ",
        "좋다 ",
        "If it had",
    ),
]
DOCUMENTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)


@settings(max_examples=500)
@given(DOCUMENTS)
def test_sentences_are_in_order_and_only_white_space_and_tags_lie_between(text):
    spans = split_sentences(text)
    cuts = [0, *(cut for span in spans for cut in span), len(text)]
    assert cuts == sorted(cuts)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    between = "".join(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    assert re.sub(r"<br>|</p>|</?b>|&lt;br&gt;|&nbsp;|\\n", "", between).strip() == ""
    assert is_blank(text) == (not spans)
