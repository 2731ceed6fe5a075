"""What a sentence wishes for, in as few words as say it."""

from collections import Counter
from collections.abc import Iterable, Set
from typing import NamedTuple

from ..formats.detections import Spans
from ..model.spans import Span
from .clauses import Clause, is_hypothetical, wish_clauses
from .directions import CONTRAST, LESS, Direction, direction_of
from .kinds import is_praise, kind_of
from .patterns import any_of, pattern
from .results import OTHER, PRAISE, PRODUCT, RANKED_KINDS, REGRET
from .sizes import size_direction

# Words that any wish may have, whatever it is for.
_EMPTY = any_of(
    r"""a an the this that these those it its it's itself they them their they'd
    they've there i i'd i'm i've me my we us our you
    your he she her his one ones some any something anything thing things way kind sort type
    is are was were be been being am has have had having do does did done would could should might may can will must
    \w+'ve \w+n't woulda coulda shoulda not no
    of in on at to for with from by as into onto about around over out up off
    down through and or so then also too if than like
    what how where when who here now again ever always sometimes still even just only all both either else such own well
    very really quite rather somewhat slightly little bit tad tiny touch smidge lot lots much many few couple several
    \w+(?<!\bf|ami|pp|mb|el|ol)ly maybe perhaps overall least almost enough inch inches cm half two three
    more most other others another different additional extra better best higher(?=.quality) new
    wish\w* think thought feel felt guess believe hope\w* want\w* need\w* prefer\w* lik(e|ed) lov(e|ed) expect\w*
    c[ao]me comes coming ma[kd]e makes making offer\w* available includ\w+ add(ed|ing)? provid\w+ carr(y|ied) sell sold
    use used using put g[eo]t gotten getting go gone went giv(e|en) gave see seen tak(e|en) took able found find
    bought buy purchas\w+ order(ed|ing)? tr(y|ied) cho(ose|se|sen) pick(ed)? ke(ep|pt) return(ed)? wear worn
    work\w* fit fits fitting look\w* help\w* seem\w* chang(e|ed)
    good great nice nicer perfect ideal fine ok okay awesome amazing wonderful cute cuter beautiful pretty lovely right
    flattering useful handy special happy happier stars? true
    product item version option options choice choices company manufacturer area part piece first before prior
    der die das den dem des ein\w{0,2} es er sie ich mir mich wir uns man sich
    dies\w{0,2} mein\w{0,2} ihr\w{0,2} sein\w{0,2}
    ist sind war wäre\w? hätte\w? würde\w? könnte\w? sollte\w? müsste\w? dürfte\w?
    gäbe käme hat haben gehabt gewesen geben
    gegeben werden worden können sollen müssen dürfen (ge)?wünsch\w+ gerne? lieber
    wenn falls dass und oder auch noch nur schon
    doch ruhig etwas bisschen wenig viel mehr sehr so zu zum zur mit von vom
    für bei beim im auf aus als da dabei dazu hier
    vielleicht allerdings jedoch wirklich eigentlich einfach ganz mal weitere\w?
    andere\w? besser\w{0,2} schön\w{0,2} gut\w{0,2}
    toll nett hilfreich praktisch perfekt (ge)?kauf(t|en) bestell(t|en) nehmen
    genommen gemacht machen beilegen mitgeliefert
    funktionier\w+ gefallen sterne?
    \A[\p{Han}]\Z(?<![色音蓋袋箱紐袖丈鍵箸]) 最高 残念 便利 満足 完璧 購入 注文 自分
    個人的 本当 是非 付属 同梱 一 出来 商品 製品 星.つ? 対応"""
)
# Words that an encoder keeps apart, though they ask for the same.
_SYNONYMS = {
    "colors": any_of(
        r"""colou?r(s|way|ways)? shades? hues? black white red blue green gr[ae]y navy pink purple yellow orange brown
        beige ivory cream farben? schwarz weiß rot blau grün 色 カラー\w* 黒 白 赤 青"""
    ),
    "reviews": any_of(r"review\w* comments? listened heeded advice rezension\w* bewertung\w* レビュー 口コミ"),
    "lining": any_of(r"lined lining liner gefüttert 裏地"),
}
_WORD = pattern(r"[\p{Han}\p{Katakana}ー々]+|(?:(?![\p{Han}\p{Katakana}\p{Hiragana}])[\p{L}\p{M}\d])+(?:'\p{Latin}+)?")
_QUANTITY = pattern(r"\b(?:more|other|better|different|mehr|andere\w?|bessere?\w?) $")
_AFTER_ARTICLE = pattern(r"\b(?:(?P<this>this|these|diese[mnrs]?)|the|der|die|das) (?P<word>\p{L}+)")
_LEAST_MENTIONS = 5
_LEAST_SHARE_AFTER_THIS = 0.3


class Gist(NamedTuple):
    clause: Span
    kind: str
    phrase: str = ""  # "longer: sleeves". Finds with one phrase are one wish
    wording: str = ""  # the same in the writer's words: "sleeves weren't so short"


def product_words(sentences: Iterable[str]) -> set[str]:
    """People write "this dress" about the product, and "the sleeves" about a part of it."""
    mentions: Counter[str] = Counter()
    after_this: Counter[str] = Counter()
    for sentence in sentences:
        for match in _AFTER_ARTICLE.finditer(sentence.lower()):
            mentions[match["word"]] += 1
            after_this[match["word"]] += bool(match["this"])
    least = {word: max(_LEAST_MENTIONS, _LEAST_SHARE_AFTER_THIS * count) for word, count in mentions.items()}
    return {word for word, count in after_this.items() if count >= least[word]}


def gist_of(sentence: str, spans: Spans, products: Set[str] = frozenset()) -> Gist:
    sentence = sentence.translate({ord("’"): "'", ord("´"): "'", ord("\t"): " ", ord("\xa0"): " "})
    start, end = spans.get("antecedent", (0, len(sentence)))
    clauses = list(wish_clauses(sentence)) or ([] if is_hypothetical(sentence) else [Clause(start, start, end)])
    for clause in clauses:
        gist = _read(sentence, clause, products)
        if gist.kind != OTHER:
            return gist
    clause_span = (clauses[0].start, clauses[0].end) if clauses else (start, end)
    return Gist(clause_span, PRAISE if is_praise(sentence, None) else OTHER)


def direction_in(phrase: str) -> str:
    return phrase.partition(":")[0]


def _read(sentence: str, clause: Clause, products: Set[str]) -> Gist:
    span, kind = (clause.start, clause.end), kind_of(sentence, clause)
    if kind not in RANKED_KINDS:
        return Gist(span, kind)
    contrast = CONTRAST.search(sentence, clause.ask, clause.end)
    end = contrast.start() if contrast else clause.end
    text = sentence[clause.ask : end]
    size = size_direction(sentence, (clause.ask, end))
    if size and kind == PRODUCT and not _ON_OFFER.search(sentence[clause.start : end]):
        kind, size = (REGRET, size) if _NO_SUBJECT.match(text) else (kind, None)
    direction = size or direction_of(text)
    words = [] if size else _content_words(text, direction, products)
    if not words and direction.name in ("", LESS):
        return Gist(span, OTHER)
    subject = " ".join(dict.fromkeys(_canonical(text[slice(*word)]) for word in words))
    starts, ends = zip(*words, *direction.words, strict=True)
    quantity = _QUANTITY.search(text[: min(starts)])
    return Gist(
        span,
        kind,
        f"{direction.name}: {subject}".strip(),
        text[quantity.start() if quantity else min(starts) : max(ends)],
    )


_ON_OFFER = any_of(r"c[ao]me made make offer\w* available had have_(a|an|x\w+) carr\w+ sell stock there gäbe")
_NO_SUBJECT = pattern(
    r"(?!.*\b(?:was|were|wasn't|weren't|be|been|wäre)\b.*\b(?:small|large|bigg)er)(?:\W*(?:i|think|maybe|perhaps|but|that|and|so|believe|realize)\b)*\W*"
    r"(?:an?|the|one|\d|size|sizing|going|x+[sl])\b"
)


def _content_words(text: str, direction: Direction, products: Set[str]) -> list[Span]:
    named = {match.start("word") for match in _AFTER_ARTICLE.finditer(text) if match["word"].lower() in products}
    return [
        word.span()
        for word in _WORD.finditer(text)
        if not (_EMPTY.fullmatch(word[0]) or word[0].isdigit() or word.start() in named)
        and not any(start < word.end() and word.start() < end for start, end in direction.words)
    ]


def _canonical(word: str) -> str:
    return next((name for name, words in _SYNONYMS.items() if words.fullmatch(word)), word.lower())
