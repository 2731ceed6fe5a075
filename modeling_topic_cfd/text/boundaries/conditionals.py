"""Keeping an if-clause with what follows from it. Neither half alone need look like a counterfactual."""

import re

from .gap import Gap

_IF_WORDS = r"if|unless|wenn|falls|si|s(?=['’]ils?\b)|caso|se(?= (?:\w+ ){0,3}\w+sse\b)"
_INVERSION = r"had (?:i|it|we|they|he|she|you|the|this|there)|(?:hätte|wäre)n? (?:ich|es|er|sie|wir|man|der|die|das)"
_WOULD = (
    r"would(?:n['’]?t)?|could|might|\w+['’]d|hätten?|wären?|würden?|könnten?|dann"
    r"|\w{2,}(?:rai[st]|raient|rions|rían?)|(?:se|te|fa|da|\w{3,}[aei])riam?"
)
_IF = re.compile(rf"[ ,;:(\"…-](?:{_IF_WORDS})\b")  # far quicker to find than with \b in front
_INVERTED = re.compile(rf"\W*(?:{_INVERSION})\b")
_IF_FIRST = re.compile(rf"(?:{_IF_WORDS})\b")
# The clause runs up to the gap, and no main clause stands before it.
_OPEN_IF = re.compile(
    rf"(?:^\W*|, |\b(?:but|and|aber|und|mais|et|pero|mas) )(?:{_IF_WORDS})\b(?! only| seulement| nur| doch)[^,:;]*$"
    rf"|^\W*(?:{_INVERSION})\b[^,:;]*$(?<!sollen)(?<!können)(?<!müssen)"
)
_UNREAL = re.compile(
    r"\b(?:(?:had|were|was|did)n?|came|got|knew|made|took|\w{3,}ed|hätten?|wären?|\w+(?:ai[st]|sse|iera))\b|['’]d\b"
)
_MAIN_CLAUSE = re.compile(r"\b(?:would|will|then)\b")
_CONSEQUENT = re.compile(rf"\b(?:{_WOULD})\b")
_CONSEQUENT_FIRST = re.compile(rf"(?:[\w'’]+[ '’]){{0,3}}(?:{_WOULD}|then|alors)\b")
_I_WOULD = re.compile(r"[Ii](?: (?:would|could|might)|['’]d\b)")
_IMAGINING = re.compile(
    r"\b(?:wish(?:ed)?|[wcs]h?ould(?:['’]ve| have)|hätten?|wären?|wünschte|aurai[st])\b[^,;]{0,25}$"
)
_IF_ENDINGS = ("ば", "たら", "なら", "면")  # Japanese and Korean
_CHINESE_IF = re.compile("如果|要是|假如|若是|倘若|早知")
_CHINESE_THEN = re.compile("[就会會]")


def parts_a_conditional(gap: Gap) -> bool:
    before = gap.before.lower()
    if gap.has_stop:
        # A stop is believed unless both halves are plain: "If it had the Yahoo! Mail app I would keep it."
        if not (_has_if(before) and _is_open(before) and _UNREAL.search(before)):
            return False
        following = gap.next_piece.lower()
        return bool(_CONSEQUENT.search(following)) and not _has_if(following)
    following = gap.next_piece.lower()
    if before.endswith(_IF_ENDINGS) and not before.endswith("장면"):  # a scene
        return True
    if condition := _CHINESE_IF.search(before):
        return not _CHINESE_THEN.search(before, condition.end())
    if _has_if(before):
        return _is_open(before) or bool(_CONSEQUENT_FIRST.match(following))
    # "I would have kept it… If it had fit."
    return bool(_IF_FIRST.match(following) and _CONSEQUENT.search(before)) and _is_open(following)


def starts_like_consequent(text: str) -> bool:
    """A condition needs no "if", and this capital proves nothing: "At 10 lbs. I would have kept it"."""
    return _I_WOULD.match(text) is not None


def may_go_on_imagining(text: str) -> bool:
    """Whether a wish or a "would have" has only just begun."""
    return _IMAGINING.search(text.lower()) is not None


def _has_if(text: str) -> bool:
    return bool(_IF.search(" " + text) or _INVERTED.match(text))


def _is_open(text: str) -> bool:
    clause = _OPEN_IF.search(text)
    return clause is not None and not _MAIN_CLAUSE.search(clause[0])
