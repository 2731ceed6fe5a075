"""Which words of a clause say what is wished for."""

from collections import Counter
from collections.abc import Iterable, Set

import stopwordsiso

from ..model.spans import Span
from .patterns import any_of, either, pattern

# Words that any wish may have, whatever it is for.
_FILLER = any_of(
    r"""a an the this that these those it its it's itself they them their they'd they've there i i'd i'm i've me my we
    us our you your he she her his one ones some any something anything thing things way kind sort type myself
    is are was were be been being am has have had having do does did done would could should might may can will must
    \w+'ve \w+n't woulda coulda shoulda not no
    of in on at to for with from by as into onto about around over out up down through and or so then also too if
    than like what how where when who here now again ever always sometimes still even just only all both either else
    such own well very really quite rather somewhat slightly little bit tad tiny smidge lot lots much many few couple
    several \w{3,}(?<!ami|pp|mb|friend)ly maybe perhaps overall least almost enough inch inches feet foot cm half
    two three more most other others another different additional extra better best higher(?=.quality) new actual real
    wish\w* think thought feel felt guess believe hope\w* want\w* need\w* prefer\w* liked loved? expect\w*
    c[ao]me comes coming ma[kd]e makes making offer\w* available includ\w+ add(ed|ing)? provid\w+ supplied carr(y|ied)
    sell sold use used using put g[eo]t gotten getting go gone went giv(e|en) gave see seen tak(e|en) took able found
    find bought buy purchas\w+ order(ed|ing)? tr(y|ied) cho(ose|se|sen) picked ke(ep|pt) return(ed)? wear worn
    work\w* fit fits fitted fitting look\w* help\w* seem\w* chang(e|ed) say said read away
    good great nice nicer perfect ideal fine ok okay awesome amazing wonderful cute cuter beautiful pretty lovely right
    flattering useful handy special happy happier stars? true fun sure fact life
    products? item unit version options? choices? area part piece first before prior possible possibly
    company manufacturer retailer stores? shop seller brand
    \p{Han}(?<![色音蓋袋箱紐袖丈鍵箸曲絵]) 最高 残念 便利 満足 完璧 購入 注文 自分 個人的 本当 是非 付属 同梱 出来
    商品 製品 対応 最初 全体的"""
)
# Some of these are English nouns, such as "hat" and "tag".
_GERMAN_FILLER = any_of(
    " ".join(sorted(stopwordsiso.stopwords("de")))
    + r""" gäbe käme könnten müssten? dürften? wären (ge)?wünsch\w+ wunsch gerne? ruhig bisschen paar dabei eigentlich
    einfach deutlich durchaus sicher(lich)? besser\w{0,2} schön\w{0,2} toll nett hilfreich praktisch perfekt einzig\w*
    (ge)?kauf(t|en) bestell(t|en) nehmen genommen beilegen beigelegt mitgeliefert funktionier\w+ gefallen sterne?
    zufrieden\w* (ge)?lesen"""
)
_GERMAN = any_of(r"(hätte|wäre|würde|könnte|sollte|müsste|dürfte)n? gäbe \w*wünsch\w* wenn ich eine[mnrs]? und ohne")
_WORD = pattern(
    r"持ち手|取っ手|[\p{Han}\p{Katakana}ー々]+|[\p{L}\p{M}\d--[\p{Han}\p{Katakana}\p{Hiragana}ー]]+(?:'\p{Latin}+)?"
)
_AFTER_ARTICLE = pattern(rf"(?:(?P<this>{either('this these diese[mnrs]?')})|{either('the der die das')}) (\p{{L}}+)")
_PRODUCT_MENTION = pattern(rf"{either('the this these great perfect nice good der die das diese[mnrs]?')} (\p{{L}}+)")
_SET_PHRASE = any_of(
    r"""in_the_(box|package) (for|at)_(the|this|that)_price in_der_(ver)?packung im_lieferumfang
    (bei|für|zu)_(de[mn]|diese[mn])_preis この(値段|価格)"""
)
_MAKER = pattern(r"^\W*(?:[\w']+ ){1,2}(?=would (?:make|offer|sell|carry|stock|release|include|add|bring|put|use)\b)")
_LEAST_MENTIONS = 5
_LEAST_SHARE_AFTER_THIS = 0.3


def product_words(sentences: Iterable[str]) -> set[str]:
    """People write "this dress" about the product, and "the sleeves" about a part of it."""
    mentions: Counter[str] = Counter()
    after_this: Counter[str] = Counter()
    for sentence in sentences:
        for this, word in _AFTER_ARTICLE.findall(sentence.lower()):
            mentions[word] += 1
            after_this[word] += bool(this)
    least = {word: max(_LEAST_MENTIONS, _LEAST_SHARE_AFTER_THIS * count) for word, count in mentions.items()}
    return {word for word, count in after_this.items() if count >= least[word]}


def content_words(text: str, products: Set[str]) -> list[Span]:
    """Without the names of the product and its maker, or wishes would group by those."""
    skipped = {match.start(1) for match in _PRODUCT_MENTION.finditer(text) if match[1].lower() in products}
    skipped |= {place for match in _SET_PHRASE.finditer(text) for place in range(*match.span())}
    maker, fillers = _MAKER.match(text), [_FILLER, *([_GERMAN_FILLER] if _GERMAN.search(text) else [])]
    return [
        word.span()
        for word in _WORD.finditer(text, maker.end() if maker else 0)
        if not (word[0].isdigit() or word.start() in skipped or any(filler.fullmatch(word[0]) for filler in fillers))
        and (len(word[0]) > 1 or not word[0].isascii())
    ]
