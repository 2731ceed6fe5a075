"""Which way a wish points. An encoder takes "longer" and "shorter" for much the same, so words must tell."""

from typing import NamedTuple

from ..model.spans import Span
from .patterns import any_of

LESS = "less"  # of something that is on no scale below: "no logo", "less padding"
# Nobody wishes for these: "if it were dearer, I would complain".
UNWANTED = ("shorter lasting", "dearer", "weaker", "more difficult")

# Each scale has two ends. An end has a name, and words in English, German and Japanese.
_SCALES = (
    {
        "longer lasting": r"""last(s|ed|ing)?_(\w+_){0,3}longer longer[-_]lasting durab\w+ long(er)?(?=_battery)
            (?<=(batter|akku)\w*_(\w+_){0,5})(longer|länger) (?<=(バッテリー|電池).{1,8})長[いくけか]
            länger_(ge|durch)?h[aä]lt\w* h[aä]lt\w*_länger haltbar\w* langlebig\w* 長持ち 長く[持も][つちて] 耐久性""",
        "shorter lasting": "",
    },
    {
        "cheaper": r"""cheaper inexpensive affordable lower(?=_(price|cost)) (?<=price\w?_(\w+_){1,4})(lower|less)
            cost_less
            (?<=preis\w?_(\w+_){0,3})niedriger niedriger\w*(?=_preis) (?<=(値段|価格).{1,6})低[いくけか]
            (günstig|billig|preiswert)er\w* 安[いくけか] 安価""",
        "dearer": r"""expensive pric(e)?y costly (?<=price\w?_(\w+_){1,4})high
            teuer teur\w+ 高価 (?<=(値段|価格).{1,6})高[いくけか]""",
    },
    {
        "longer": r"""long(er)? lengthen\w* (more|extra)_(\w+_){0,2}length full[-_]length
            l[aä]ng(er)?(e[mnrs]?)? 長[いくけかめさ]""",
        "shorter": r"short(er|en\w*)? cropped k[uü]rz(er)?(e[mnrs]?)? (ge)?kürz(t|en) 短[いくけかめ]",
    },
    {
        "bigger": r"big(ger)? large(r)? huge bulky gr(o|ö|oe)(ß|ss)(er)?(e[mnrs]?)? 大き[いくけかめな]",
        "smaller": r"small(er)? tiny(?!_bit) compact klein(er)?(e[mnrs]?)? kompakt\w* 小さ[いくけかめな] コンパクト",
    },
    {
        "wider": r"wide(r)? broad(er)? breit(er)?(e[mnrs]?)? 広[いくけかめ] 太[いくけかめ]",
        "narrower": r"narrow(er)? schm[aä]l(er)?(e[mnrs]?)? 狭[いくけかめ] 細[いくけめ]",
    },
    {
        "tighter": r"""tight(er)? snug(ger)? fitted(?!_(an?|the))
            form[-_]fitting tailored taper\w* slim(mer)? eng(er)?(e[mnrs]?)?
            tailliert\w* きつ[いくけかめ] タイト""",
        "looser": r"""loose(r)? boxy bagg(y|ier) room(y|ier) more_room voluminous locker(er)?(e[mnrs]?)?
            weiter_geschnitten (ゆる|緩)[いくけかめ] ゆったり""",
    },
    {
        "thicker": r"thick(er)? substantial dick(er)?(e[mnrs]?)? 厚[いくけかめ手]",
        "thinner": r"thin(ner)? dünn(er)?(e[mnrs]?)? 薄[いくけかめ手]",
    },
    {
        "more opaque": r"opaque blickdicht\w*",
        "more sheer": r"sheer(er)? see[-_]?thr(ough|u) transparent durchsichtig\w* 透け",
    },
    {
        "heavier": r"heav(y|ier) heft(y|ier)? more_weight schwer(er)?(e[mnrs]?)? 重[いくけかめ]",
        "lighter": r"lighter light[-_]?weight (?<=(so|too|as)_)light leicht(er)?(e[mnrs]?)?(?!_zu) 軽[いくけかめ量]",
    },
    {
        "higher": r"high(er)?(?![-_]quality)(?<!quality_(\w+_){1,8}\w+) hoch höher(e[mnrs]?)? 高[いくけかめ]",
        "lower": r"low(er)? niedrig(er)?(e[mnrs]?)? 低[いくけかめ]",
    },
    {
        "deeper": r"deep(er)? tief(er)?(e[mnrs]?)? 深[いくけかめ]",
        "shallower": r"shallow(er)? flacher\w* 浅[いくけかめ]",
    },
    {
        "softer": r"soft(er)? weich(er)?(e[mnrs]?)? (柔ら|やわら)か",
        "harder": r"""hard(er)?(?!_to) stiff(er)? firm(er)? scratchy itchy
            rough h[aä]rt(er)?(e[mnrs]?)? [硬固][いくけかめ]""",
    },
    {
        "sturdier": r"""sturd(y|ier) strong(er)? robust\w* solid(?!_colou?r)
            stabil(er)?(e[mnrs]?)? stärker\w* 丈夫 頑丈 強[いくけか]""",
        "weaker": r"weak(er)? flims(y|ier) fragile schw[aä]ch(er)?(e[mnrs]?)? 弱[いくけか]",
    },
    {
        "louder": r"loud(er)? nois(y|ier) more_volume laut(er)?(e[mnrs]?)? うるさ 音量?.{0,6}大き[いくけかめ]",
        "quieter": r"quiet(er)? leise(r)?(e[mnrs]?)? 静か 音量?.{0,6}小さ[いくけかめ]",
    },
    {
        "brighter": r"bright(er)? hell(er)(e[mnrs]?)? 明る[いくけかめ]",
        "darker": r"dark(er)? dim(mer)? dunkel dunkler\w* 暗[いくけかめ]",
    },
    {
        "faster": r"fast(er)? quick(er|ly)? schnell(er)?(e[mnrs]?)? [速早][いくけか] 高速",
        "slower": r"slow(er|ly)? langsam(er)?(e[mnrs]?)? 遅[いくけか] ゆっくり",
    },
    {
        "warmer": r"warm(er)? hot(ter)? wärmer\w* heiß\w* [暖温]か 熱[いくけか]",
        "cooler": r"cold(er)? cooler k[aä]lt(er)?\w? kühler\w* 涼し 冷た",
    },
    {
        "easier": r"eas(y|ier) simple(r)? intuitive einfacher\w* 簡単 やす[いくけか]",
        "more difficult": r"difficult hard(er)?(?=_to) complicated kompliziert\w* schwierig\w* 難し にく[いくけか]",
    },
)
_ENDS = [
    (any_of(words), name, opposite)
    for scale in _SCALES
    for (name, words), opposite in zip(scale.items(), reversed(scale), strict=True)
    if words
]
_NEGATION = any_of(
    r"""not no \w+n't (did|was|were|had|does|would)nt never less fewer without remov(e|ed|ing) get_rid_of
    nicht kein\w* weniger ohne weglassen verzichte\w+ な(?:け|く|かっ|い(?![とか])) 無[けくかい] 少な 減ら
    やめ[とて]"""
)
_SECOND_THOUGHT = any_of(r"(?<=\w_)(and|or|und|oder)")


class Direction(NamedTuple):
    name: str  # empty if the wish points nowhere
    words: list[Span]  # that say so
    is_inferred: bool = False  # from the rest of the sentence


def direction_of(text: str) -> Direction:
    """Of several, the first. "Not so short" points the way of "longer"."""
    negations = [negation.span() for negation in _NEGATION.finditer(text)]
    found = [(match, name, opposite) for words, name, opposite in _ENDS if (match := words.search(text))]
    if not found:
        negations = [span for span in negations if not _SECOND_THOUGHT.search(text, 0, span[0])]
        return Direction(LESS if negations else "", negations[:1])
    match, name, opposite = min(found, key=lambda entry: entry[0].start())
    turning = [span for span in negations if _turns(text, span, match.span())]
    return Direction(opposite if turning else name, [match.span(), *turning])


def _turns(text: str, negation: Span, word: Span) -> bool:
    if not text[negation[0]].isascii():  # Japanese negates after the word
        return 0 <= negation[0] - word[1] <= 3
    between = text[negation[1] : word[0]]
    return negation[1] <= word[0] and len(between.split()) <= 5 and not _SECOND_THOUGHT.search(between)
