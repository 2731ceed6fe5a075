"""Whose wish a clause is, and whether it is one at all."""

from .clauses import ADVERBS, WOULD, Clause
from .patterns import any_of, either, pattern
from .results import OTHER, PRAISE, PRODUCT, REGRET

_BUYING = either("bought purchased ordered got(ten)? grabbed snagged picked(_up)? buy get order snag")
_BUYERS_DEEDS = either(
    r"""bought purchased ordered got(ten)? gone went chosen chose picked sized read listened heeded paid known knew
    checked looked researched noticed reali[sz]ed seen waited tried stuck stayed kept returned exchanged swapped saved
    spent opted taken took done worn followed trusted believed measured grabbed snagged caught thought used fit"""
)
_PRAISE = pattern(
    rf"\b(?:i|we|have|'ve)\b.{{0,60}}{either('sooner earlier (years|months|ages|long|time)_ago waited_so_long')}"
    rf"|\b(?:knew|known) about (?:th\w+|it) before|\b(?:found|discovered) (?:it|this|these|them)\b"
    rf"|{_BUYING}(?: (?:it|this|these|them|one|a few))?(?: in)? "
    + either(r"more two 2(?!_\w) three another several both all every extra a_(second|few|couple|spare|backup)")
    + rf"(?! sizes?\b)|{_BUYING}.{{0,40}} (?:too|as well)$|\bi had more\b(?! \w+ (?:to|over))"
    r"|\bgive.{0,20} (?:more|six|ten|6|10)(?: than \w+)? stars|\bwear (?:it|this|these|them) (?:every|all|more)"
    r"|\b(?:früher|eher) (?:ge|entdeckt)|もっと早く.{0,8}(?:買|購入|出会|知|読)"
)
_RELIEF = pattern(
    r"\bcould(?:n't| not)(?: have)? (?:be|been|ask|asked) (?:for |any )?(?:happier|better|more|easier|simpler|a )"
    rf"|{WOULD} (?:paid (?:full|more|double|twice)|been worth|cost|missed|passed|overlooked)"
    r"|\b(?:if i had(?:n't| not)|had i not) (?:seen|tried|read)|\bnicht besser (?:sein|machen)"
)
# The writer pictures something worse than what is.
_WORSE = pattern(
    rf"{WOULD} (?:(?:been|be|look(?:ed)?|felt|feel|made? (?:it|me|the \w+))(?: \w+){{0,3}} "
    + either(r"too worse terrible awful ridiculous impossible huge frumpy boxy baggy disappointed upset useless")
    + r"|ruin|ripped|broken?\b|drown)|\bany (?:\w+er|more|less)\b"
)
_WRITER = pattern(
    r"\W*(?:(?:that|and|maybe|perhaps|think|guess|feel|like|then|so|now|only|i)\b ?)*?(?:i|we)\b(?P<rest>.*)"
)
_WRITER_ANYWHERE = pattern(
    rf"(?:\b(?:i|we){ADVERBS}?|(?:^|\band|\bprob\w*|\bmaybe|\bso|\bperhaps){ADVERBS}?) ?(?P<rest>(?:should|could).*)"
)
_DEED = pattern(
    rf"(?:\W*(?:had|hadn't|d|would|could|should|shouldn't|not|ve|of|been able to)\b{ADVERBS}*)*"
    rf"{ADVERBS}* ?{_BUYERS_DEEDS}"
)
_ABILITY = pattern(
    r" (?:could|(?:was|were) able to)(?! ?(?:have|'ve|of)\b)(?! (?:\w+ly )?"
    + either(
        "keep wear pull buy say give afford return try order snag get be like love recommend rate tell remember go sum"
    )
    + r")| had (?:an?|the option|some)\b"
)
_FOREIGN_REGRET = pattern(
    r"\b(?:ich|wir)\b(?!.{0,120}(?:wünsch|erwartet|gerne?|lieber|gefreut)).{0,120}"
    + either(
        r"(ge)?kauf(t|en) bestell(t|en) (ge)?lesen (ge)?hör(t|en) nehmen genommen gewusst wissen (ge)?spar(t|en) sollen"
    )
    + r"|(?:買|購入|注文|選|読ん|読め|確認|調べ|やめ|止め|借り|待て"
    r"|にすれ|にしてお|にしと|知って).{0,10}(?:ば|べき|たら)"
)
_ADVICE = any_of(r"you(?!_could) your someone anyone")


def is_praise(sentence: str, clause: Clause | None) -> bool:
    return bool(_PRAISE.search(sentence[clause.start : clause.end]) if clause else _RELIEF.search(sentence))


def kind_of(sentence: str, clause: Clause) -> str:
    """By grammar alone. A clause of a ranked kind may still turn out to have no content."""
    whole, asked = sentence[clause.start : clause.end], sentence[clause.ask : clause.end]
    is_wish = "wish" in whole.lower()
    if is_praise(sentence, clause) or (not is_wish and is_praise(sentence, None)):
        return PRAISE
    if not is_wish and (_WORSE.search(sentence) or _ADVICE.match(asked.strip())):
        return OTHER
    if _FOREIGN_REGRET.search(whole):
        return REGRET
    if writer := _WRITER.match(asked) or _WRITER_ANYWHERE.search(asked):
        if _DEED.match(writer["rest"]):
            return REGRET
        if _ABILITY.match(writer["rest"]):
            return PRODUCT
        return OTHER if writer.re is _WRITER or writer[0].lower().startswith(("i ", "we ")) else PRODUCT
    return REGRET if _DEED.match(asked) else PRODUCT
