"""Where in a sentence the wish is.

English, German and Japanese are read by their cues first, because a detector's span may be the consequence ("I'd have
kept it") or half a word. Other languages have only the span.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.spans import Span, trimmed
from .patterns import any_of, either, pattern

ADVERB = either(r"\w+ly much so just even also still never maybe perhaps prob really only all too do did")
WOULD = rf"(?:\bwould(?:'?ve| of|a)?|'d)(?: have| {ADVERB}){{0,3}}"
_SHOULD = rf"should(?:n't| not)?(?: {ADVERB})?(?:'ve|a| have| of| be| come| include)\b"
_COULD = rf"could(?: {ADVERB})?(?:'ve|a| have| of| be| use| do with| stand)\b"
_PRONOUN = either("i it they this that these we you he she there")
_PAST = either(r"(was|were|had|did)(n'?t)? could would came made \w{2,}ed got went fit took kept knew")
_GOOD = either(
    r"""better best nice(r|st)? good great(er)? perfect(ion|ly)? ideal helpful useful handy welcome(d)? appreciated
    preferable preferred awesome amazing wonderful fantastic lovely cool(er)? cute(r)? prettier excellent improve\w+
    plus bonus fine convenient easier happier flattering sufficient"""
)
# A clause starts with its subject, not with "but I do think that".
_SUBJECT = r"(?:^(?:.*\b(?:thinks?|believe|feels?(?: like)?|guess|suppose|reali[sz]e|is that|and) )?)\K(?P<ask>)"

# The clearest first. Each matches from the start of the clause. The wish itself starts at `ask`, or at `condition`
# if a consequence may follow. It stops at `verdict` or `end`, and the clause stops at `end` too.
_ENGLISH_CUES = (
    r"(?<!than i |you |as i )\b(?:(?:i|we) (?:\w+ ){0,2})?wish(?:ed|es|ing)?\b(?! ?list)(?: is| was)?(?P<ask>)",
    r"\bif only\b(?P<condition>)",
    rf"(?P<ask>)\b(?:i|we) (?:{ADVERB} )*{_SHOULD}",
    rf"{_SUBJECT}.*?\b{_SHOULD}",
    rf"(?<!than i|as i|than )(?:\bi ?)?{WOULD} "
    r"(?:prefer+(?:ed)?|liked?|loved?|appreciated?|welcomed?|rather)\b(?P<ask>)",
    rf"(?<!as |even )\bif\b(?P<condition>)(?=.{{0,60}}{_PAST})",
    r"(?<!\b(?:i|it|they|we|you|that|and|have) )\bhad (?P<condition>)(?=(?:i|it|they|there|th\w+ \w+ (?:not )?been)\b)",
    rf"(?P<ask>)\b(?:i|we) (?:{ADVERB} )*{_COULD}",
    rf"{_SUBJECT}.*?\b{_COULD}",
    rf"{WOULD} \w+(?: \w+){{0,3}} {_GOOD}(?: \w+)?(?P<ask>)(?= (?:with|without|in|as|to)\b)",
    r"\bhad hoped\b(?P<ask>)",
    rf"{WOULD} (?:benefit(?:ed)? from|expected)(?P<ask>)",
    rf"{_SUBJECT}.+?(?P<verdict>)(?={WOULD} (?:help|improve|work|solve|save|made|(?:\w+ ){{1,5}}{_GOOD}))",
    rf"(?P<ask>)\b(?:i|we) ?{WOULD} (?=sized|gone|ordered|bought|gotten|chosen|needed|had to)",
)
_GERMAN_CUES = (
    r"(?:\bich )?\bwünschten?\b(?P<ask>)",
    r"^(?P<ask>).*?\b(?:(?:ge)?wünsch(?:te?|en|enswert)|wunsch|gerne?|lieber)\b",
    r"\b(?:wenn|falls|dass)\b(?P<ask>)(?=.*\b(?:\w+te|wäre|würde|gäbe|käme)n?\b)",
    r"^(?P<ask>).*?\b(?:(?:könnte|sollte|müsste|dürfte)n?|hätten?\b.*\b(?:können|sollen|müssen|dürfen))\b",
    r"^(?P<ask>)(?=.*\b(?:wäre|hätte|würde)n?\b).*?\b(?:schön|besser|gut|toll|nett|hilfreich|praktisch|perfekt)",
    r"^(?P<ask>).+?(?P<verdict>)\bhätten?\b.*\b(?:geholfen|erspart|gutgetan)",
    r"^(?P<ask>)(?=.*\b(?:wäre|hätte)n?\b)(?:wäre|hätte|ohne|mit)n?\b",
)
_JAPANESE_CUES = (
    r"^(?P<ask>).*?(?:[ほ欲]し(?:かった|い)|べき|[ばら](?:よ|良)かった)(?P<end>)",
    r"^(?P<ask>).*?(?:[えけせてねめれげべ]ば|[ただ]ら|なら|[いるだ]と(?=.{0,6}(?:[良よい][いか]|嬉|うれ|助|便利)))(?P<end>)",
)
_CUES = [pattern(source) for source in (*_ENGLISH_CUES, *_GERMAN_CUES, *_JAPANESE_CUES)]

_BREAK = pattern(
    r"(?<!wünschten?(?: nur)?|gewünscht|wünschen)(?<!\d(?=.\d))[.,:]"
    r"|[!?;()\[\]…—–\n。、，！？（）]|--+| -|- "
    r"|(?<=(?:です|ます|[いただる])(?:が|けど|けれど|ので)|ではなく|じゃなく)"
    rf"| (?=(?:so|as|and|or|then|when|while) {_PRONOUN}(?<!as (?:this|these|that)))"
    r"| (?=and (?:would|should|could|wish|not|just|am|will)\b|so that\b|und (?:ich|es|wir)\b|(?<!as |even |only )if\b)"
    rf"|{either('but because cause since (al)?though however which otherwise unless except')}"
    rf"|{either('aber weil denn obwohl')}"
)
# In "if it had pockets I'd keep it" no mark ends the condition.
_CONSEQUENCE = pattern(rf"(?<=\S+ \S+ \S+) (?:{_PRONOUN}|the \w+)(?: {ADVERB})?(?:'d| would| might| may| think| doubt)")
_HYPOTHETICAL = any_of(r"(would|could|should|might)(n't|'ve)? \p{Latin}+'d wish\w* (hätte|wäre|würde)n?")
_WITHOUT_VERB = any_of("an? with without")
_LONGEST_PART = 300


class Clause(NamedTuple):
    start: int
    end: int
    asked: Span  # without words such as "I wish" or "would have helped"


def wish_clauses(sentence: str, antecedent: Span | None) -> Iterator[Clause]:
    """The clauses that may state a wish, the likeliest first."""
    parts = list(_parts(sentence))
    has_cue = False
    for cue in _CUES:
        for start, end in parts:
            if match := cue.search(sentence[start:end]):
                has_cue = True
                places = {name: start + match.start(name) for name in match.groupdict()}
                consequence = "condition" in places and _CONSEQUENCE.search(sentence, start + match.start(), end)
                stop = consequence.start() if consequence else end
                ask = places.get("ask", places.get("condition", start))
                stop = places.get("end", stop)
                yield Clause(start + match.start(), stop, (min(ask, stop), places.get("verdict", stop)))
    start, end = antecedent or (0, len(sentence))
    if _HYPOTHETICAL.search(sentence) or has_cue:
        # Then the span adds something only where no verb gives a cue: "With a longer cable it would be perfect."
        if antecedent and _WITHOUT_VERB.match(sentence, start) and not _HYPOTHETICAL.search(sentence, start, end):
            yield Clause(start, end, (start, end))
    elif touched := [part for part in parts if part[0] < end and start < part[1]]:
        start, end = touched[0][0], min(touched[-1][1], touched[0][0] + _LONGEST_PART)
        yield Clause(start, end, (start, end))


def _parts(sentence: str) -> Iterator[Span]:
    start = 0
    for end, following in [*(match.span() for match in _BREAK.finditer(sentence)), (len(sentence), 0)]:
        if sentence[start:end].strip():
            first, last = trimmed(sentence, start, end)
            yield first, min(last, first + _LONGEST_PART)
        start = following
