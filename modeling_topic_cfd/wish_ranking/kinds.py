"""Whose wish a clause is, and whether it is one at all."""

from .clauses import ADVERB, WOULD, Clause
from .patterns import any_of, either, pattern
from .results import OTHER, PRAISE, PRODUCT, REGRET

_HELPER = either("had have hadn't d ve of would could should (should|would|could)(n't|a) not been_able_to to")
_BUYING = either("bought purchased ordered got(ten)? grabbed snagged picked(_up)? buy get order snag")
_DEEDS = either(
    r"""bought purchased order(ed)? got(ten)? gone went chosen? picked sized read listened heeded pa(id|yed) known knew
    checked looked researched noticed reali[sz]ed seen waited tried stuck stayed kept returned exchanged swapped saved
    spent opted taken took done worn followed trusted believed measured grabbed snag(ged)? thought needed invested
    held_out asked downsized fit"""
)
_DEED = pattern(rf"(?:\W*(?:{_HELPER}|{ADVERB}))*\W*{_DEEDS}")
_WRITER = pattern(rf"\W*(?:(?:that|{ADVERB}) )*(?:i|we)\b")
# "Should have waited" is the writer's, and "should have used steel" the maker's.
_NO_SUBJECT = pattern(rf"\W*(?:{ADVERB} )*(?=should|could|would)")
# "I wish I could dim it" asks for something. "I wish I could keep it" doesn't.
_ABILITY = pattern(
    rf" (?:could|(?:was|were) able to)(?! ?(?:have|'ve|of)\b)(?! (?:{ADVERB} )?"
    + either(r"""keep wear pull buy(?!_\w+_in) say give afford return try order snag be like love recommend rate tell
    remember go sum""")
    + r")| had (?:an?|the option|some)\b| could(?:'ve| have| of)? used?\b"
)
_FOREIGN_REGRET = pattern(
    r"^(?!.*(?:erwartet|gefreut|könnte|(?<!ich )wünsch))(?=.*\b(?:ich|wir)\b).*"
    + either(
        """(ge)?kauf(t|en) bestell(t|en) (ge)?lesen (ge)?hör(t|en) nehmen genommen gewusst wissen
        (ge)?spar(t|en) sollen"""
    )
    + r"|(?:買|購入|注文|選[べん]|読[んめむ]|確認|調べ|やめ|止め|借り|待て"
    r"|にすれ|にして[おみ]|にしと|知って|[見観聴]な)"
    r"(?!.*(?:くれ|[ほ欲]し|もら)).{0,10}(?:ば|べき|たら)"
)
_PRAISE = pattern(
    rf"(?:\b(?:i|we)\b|{_BUYING}).*{either('sooner earlier (years|months|ages|long|time)_ago waited_so_long')}"
    r"|\b(?:knew|known) about (?:this|these|them|it)\b|\b(?:found|discovered) (?:it|this|these|them)\b"
    rf"|{_BUYING}(?: (?:it|this|these|them|one|a few))?(?: in)? "
    + either(r"more two 2 three another several both all every extra a_(second|few|couple|spare|backup)")
    + rf"(?!(?:-\d)? sizes?\b)|{_BUYING}.* (?:too|as well)$|\bi had more\b(?! \w+ (?:to|over))"
    r"|\bi(?:'d| had)(?: had)? (?:this|these|one of (?:these|them))(?: back| years| when|$)"
    r"|\bgive.{0,20} (?:more|six|ten|6|10)(?: than \w+)? stars|\bwear (?:it|this|these|them) (?:every|all|more)"
    r"|\b(?:früher|eher) (?:ge|entdeckt|kaufen|bestell)|もっと早く.{0,8}(?:買|購入|出会|知|読)"
)
_RELIEF = pattern(
    r"\bcould(?:n't| not)(?: have)? (?:be|been|ask|asked) (?:for |any )?(?:happier|better|more|easier|simpler|a )"
    rf"|{WOULD} (?:paid (?:full|double|twice)|been worth|cost|missed|passed|overlooked)"
    r"|\b(?:if i had(?:n't| not)|had i not) (?:seen|tried|read)|\bhad i only seen|\bnicht besser (?:sein|machen)"
)
# The writer pictures something worse than what is.
_WORSE = pattern(
    rf"{WOULD} (?:(?:been|be|look(?:ed)?|felt|feel|made? (?:it|me|the \w+))(?: \w+){{0,3}} "
    + either("too worse terrible awful ridiculous impossible huge frumpy boxy baggy disappointed upset useless")
    + r"|ruin|ripped|broken?\b|drown)|\b(?:was|were|been) any (?:\w+er|more|less)\b"
)
_SUPPOSITION = pattern(r"\W*(?:you(?! could)|your|i had to)\b|.*\b(?:someone|anyone|person|lost|stolen)\b")
_WISHING = any_of(r"wish\w*")


def is_relief(sentence: str) -> bool:
    return bool(_RELIEF.search(sentence))


def kind_of(sentence: str, clause: Clause) -> str:
    """By grammar alone. A clause of a ranked kind may still turn out to have no content."""
    whole, asked = sentence[clause.start : clause.end], sentence[clause.asked[0] : clause.end]
    if _PRAISE.search(whole):
        return PRAISE
    if not _WISHING.search(whole):
        if is_relief(sentence):
            return PRAISE
        if _WORSE.search(sentence) or _SUPPOSITION.match(asked):
            return OTHER
    if writer := _WRITER.match(asked):
        if _DEED.match(asked, writer.end()):
            return REGRET
        return PRODUCT if _ABILITY.match(asked, writer.end()) else OTHER
    is_own = _FOREIGN_REGRET.search(whole) or (_NO_SUBJECT.match(asked) and _DEED.match(asked))
    return REGRET if is_own else PRODUCT
