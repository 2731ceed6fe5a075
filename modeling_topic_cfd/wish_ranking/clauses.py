"""Where in a sentence the wish is.

English, German and Japanese are read by their cues, because a detector's spans are often the consequence ("I'd have
kept it") or half a word. Other languages have only the spans.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.spans import Span, trimmed
from .patterns import any_of, either, pattern

ADVERBS = r"(?: (?:\w+ly|much|so|just|even|also|still|never|maybe|perhaps|all|have))"
WOULD = rf"(?:\bwould(?:'?ve| of|a)?|'d){ADVERBS}{{0,3}}"
_PRONOUN = either("i it they this that these we you he she there")
_GOOD = either(
    r"""better best nice(r|st)? good great(er)? perfect(ion|ly)? ideal helpful useful handy welcome(d)? appreciated
    preferable preferred awesome amazing wonderful fantastic lovely cool(er)? cute(r)? prettier excellent improve\w+
    plus bonus fine convenient easier happier flattering sufficient enough"""
)
_BREAK = pattern(
    r"(?<!wünschte?|wünschen)(?<!\d(?=.\d))[.,:]|[!?;()\[\]…—–\n。、，！？（）]|--+| -|- "
    r"|(?<=(?:です|ます|[いただる])(?:が|けど|けれど|ので))"
    rf"| (?=(?:so|as|and|or|then|when|while) {_PRONOUN}\b(?<!as (?:this|these|that)))"
    r"| (?=and (?:would|should|could|wish|not|just|am|will)\b|so that\b|(?<!as |even |only )if\b)"
    rf"|{either('but because cause since (al)?though however which otherwise unless except aber doch weil denn')}"
)
# In "if it had pockets I'd keep it" no mark ends the condition.
_CONSEQUENCE = pattern(rf"(?<=\S+ \S+ \S+) (?:{_PRONOUN}|the \w+){ADVERBS}?(?:'d| would| might| may| think)")
_PAST = either(r"was(n't)? were(n't)? had(n't)? did(n't)? could would came made \w{2,}ed got went fit took kept")

# The clearest first. Each matches from the start of the clause, and `ask` is where the wish itself starts.
_CUES = [
    pattern(source)
    for source in (
        r"(?<!than i |you |as i )\b(?:(?:i|we) (?:\w+ ){0,2})?wish(?:ed|es|ing)?\b(?! ?list)(?: is| was)?(?P<ask>)",
        r"\b(?:if only|wenn (?:\w+ )?(?:doch|nur))\b(?P<ask>)",
        rf"^(?P<ask>).*?\bshould(?:n't| not)?{ADVERBS}?(?:'ve| have| of|a| be| come| include)\b",
        rf"(?<!than i|as i|than ){WOULD} (?:prefer+(?:ed)?|liked?|loved?|appreciated?|welcomed?|rather)\b(?P<ask>)",
        rf"(?<!as |even )\bif\b(?P<ask>)(?=.{{0,60}}{_PAST})",
        r"(?<!\b(?:i|it|they|we|you|that|and) )\bhad (?P<ask>)(?=(?:i|it|they|there)\b|(?:the|this) \w+ (?:not )?been)",
        rf"^(?P<ask>).*?\bcould{ADVERBS}?(?:'ve| have| of|a| be| use| do with| stand)\b",
        rf"{WOULD} \w+(?: \w+){{0,3}} {_GOOD}(?: \w+)?(?P<ask>)(?= (?:with|without|in|as|to)\b)",
        rf"{WOULD} (?:benefit(?:ed)? from|expected|needed)(?P<ask>)",
        rf"^(?P<ask>).+?(?={WOULD} (?:help|improve|work|fit|solve|save|\w+(?: \w+){{0,4}} {_GOOD}))",
        rf"\b(?:i|we) ?{WOULD} (?P<ask>)(?=sized|gone|ordered|bought|gotten|chosen)",
        r"^(?P<ask>).*?\b(?:(?:ge)?wünsch(?:te?|en|enswert)|gerne?|lieber)\b",
        r"\b(?:wenn|falls)\b(?P<ask>)",
        r"^(?P<ask>).*?\b(?:(?:könnte|sollte|müsste|dürfte)n?|hätten?\b.{0,120}\b(?:können|sollen|müssen|dürfen))\b",
        r"^(?P<ask>)(?=.*\b(?:wäre|hätte|würde)n?\b).*?\b(?:schön|besser|gut|toll|nett|hilfreich|praktisch|perfekt)",
        r"^(?P<ask>)(?=.*\b(?:wäre|hätte)n?\b)\W*(?:wäre|hätte|ohne|mit)n?\b",
        r"^(?P<ask>).*?(?:[ほ欲]し[かい]|べき|[ばら](?:よ|良)かった)",
        r"^(?P<ask>).*?(?:[えけせてねめれげべ]ば|[ただ]ら|なら|[いるだ]と(?=.{0,6}(?:[良よい][いか]|嬉|うれ|助|便利)))",
    )
]
_HYPOTHETICAL = any_of(r"(would|could|should|might)(n't|'ve)? \w+'d wish\w* (hätte|wäre|würde)n?")


class Clause(NamedTuple):
    start: int
    ask: int  # after words such as "I wish"
    end: int


def wish_clauses(sentence: str) -> Iterator[Clause]:
    """The clauses that may state a wish, the likeliest first."""
    parts = list(_parts(sentence))
    for cue in _CUES:
        for start, end in parts:
            if match := cue.search(sentence[start:end]):
                consequence = _CONSEQUENCE.search(sentence, start + match.start(), end) if cue in _CONDITIONS else None
                stop = consequence.start() if consequence else end
                yield Clause(start + match.start(), min(stop, start + match.start("ask")), stop)


def is_hypothetical(sentence: str) -> bool:
    """In words that the cues know. Such a sentence has no wish if no cue finds one."""
    return bool(_HYPOTHETICAL.search(sentence))


def _parts(sentence: str) -> Iterator[Span]:
    start = 0
    for end, following in [*(match.span() for match in _BREAK.finditer(sentence)), (len(sentence), 0)]:
        if sentence[start:end].strip():
            yield trimmed(sentence, start, min(end, start + _LONGEST_PART))
        start = following


_CONDITIONS = [_CUES[index] for index in (1, 4, 5)]
_LONGEST_PART = 300
