"""Column names that say what a column holds, and what text looks like where they don't."""

import re
import unicodedata


def name_key(name: str) -> str:
    """A name without case, spaces or punctuation: "Review Text", "review_text" and "reviewText" are one name."""
    folded = unicodedata.normalize("NFKC", name).casefold().strip()
    return re.sub(r"[\W_]+", "", folded) or folded


def _keys(names: str) -> frozenset[str]:
    return frozenset(map(name_key, names.split()))


# In each of these, a name from an earlier group wins over one from a later group.
TEXT_NAMES = (
    _keys("text sentence texts sentences satz 文 テキスト"),
    _keys(
        "review_text review_body review_content comment_text full_text body_text review reviews comment comments body "
        "content message tweet feedback utterance document rezension bewertungstext kommentar inhalt "
        "本文 文章 レビュー レビュー本文 コメント"
    ),
)
LABEL_NAMES = (
    _keys("label labels gold_label is_counterfactual counterfactual ラベル"),
    _keys("class target gold y klasse kontrafaktisch 正解"),
)
PAIR_NAMES = (
    ("text", "textpair"),
    ("sentence1", "sentence2"),
    ("text1", "text2"),
    ("texta", "textb"),
    ("premise", "hypothesis"),
    ("question1", "question2"),
)
ID_NAMES = _keys("id idx index row nr sentence_id review_id unnamed:0 番号")
HEADER_NAMES = frozenset().union(*TEXT_NAMES, *LABEL_NAMES, *PAIR_NAMES, ID_NAMES, _keys("antecedent consequent"))

_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*|true|false|yes|no", re.IGNORECASE)
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")


def is_value(cell: str) -> bool:
    """A number, date or truth value, which no column is called."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_prose(cell: str) -> bool:
    """More like a sentence than like a name or a code."""
    cell = cell.strip()
    words = len(cell.split())
    if cell.endswith(("。", "！", "？")) or (words >= 2 and cell.endswith((".", "!", "?"))):
        return True
    return words >= 4 or len(_UNSPACED_SCRIPT.findall(cell)) >= 10
