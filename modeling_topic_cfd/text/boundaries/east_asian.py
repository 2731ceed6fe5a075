"""Ends in Japanese, Korean and Chinese. With no capitals to go by, the form of the last word decides."""

import re

from .gap import Gap

_LETTER = re.compile("[ぁ-ヿ㐀-鿿가-힣ｦ-ﾟ]")
_KANA = re.compile("[ぁ-ヺ]")
_HANGUL = re.compile("[가-힣]")
_ITEM_NUMBER = re.compile(r"(?<![A-Za-z\d.])\d\d?$|(?i:\b(?:no|vol|mr|dr|feat|vs|[a-z]))$")
_SHORTEST_CLAUSE = 4  # anything shorter before a pause is an interjection or a first word

# Japanese. Each of these is matched against the last few characters before a gap.
_POLITE = re.compile(
    "(?:です|ます|でした|ました|ません|でしょう|ましょう|ください|下さい|である|思う|かった|だった)[かねよなわぁぇー]*$|[だたいるなの][ねよ][ぇー]?$|かな[ぁあ]?$"
)
_PLAIN = re.compile("(?:[ただいるうすくむんねよわぞぜろ]|か|かも|なぁ)[ぁぇーっ]?$")
_LINKING = re.compile(
    "(?:[はがをにでとものへやてしばずりきれえめちみけな]|から|たら|なら|ながら|けど|ほど|など|という|[くぐ]らい|[なしよ多高]く|為)$"
)
_PARTICLE = re.compile(
    "と(?!ても|っても|にかく|ころ|りあえず|くに|なりの|うとう|もかく|もだち|もあれ|きどき|んでも|はいえ|っくに|[い言]うわけで)"
    "|って|っと|っていう|を|みたい|なんて(?![こ事い言])|など|[のがなに](?![ぁ-ん、])|の(?:よう|[にでかはがをみ])"
)
_PARTICLE_AFTER_NOUN = re.compile(
    "(?!でも|もう|もし|もち|もっと|はっきり|はじめ|やはり|やっ|ですが|だが|だから)[はがのにでもへやなだ]|し[たてま]"
)
_OPEN_QUOTE = re.compile("「[^」]*$|『[^』]*$")
_CLOSING_QUOTE = re.compile("[^「『]*[」』]")

# Korean
_PAST = "".join(map(chr, range(ord("갔"), ord("힣"), 28)))  # the syllables that end in ㅆ
_KOREAN_FINAL = re.compile(
    "(?:[가-힣](?:(?<![보마게에기두살려갖둘직먹데])다|(?<![필중주소강])요|(?<![동얘쟤걔니지])네|[죠냐]|(?<![긴한])듯)"
    f"|[{_PAST}없좋찮많같밋잇돋]음|[가-힣](?<![포명])함|[가-힣]됨|더라|[인은는건]가|[어네아][용염])$"
)
_KOREAN_LINKING = re.compile(
    "(?:[데만서며이가을를는은도의에로와과]|(?<!최)고|처럼|보다|니까?|니깐|정말|진짜|너무|그냥| [막뭐좀참쫌])$"
)
# What follows these is no new sentence. With 좋겠다, 했음 is short for 했으면, "if only".
_KOREAN_QUOTING = re.compile(
    "(?:[는고를을에한]|라[고는]|하[고는다며면]|해도|정도)(?![가-힣])(?! [편번])|싶|생각(?:[했하한이되됩합]| )|[갔왔]다"
    "|좋(?:겠|았?을)|한데|하네|합니|보[이여인]"
)


def applies_to(gap: Gap) -> bool:
    return bool(_LETTER.match(gap.before[-1]) or _LETTER.match(gap.after))


def is_end(gap: Gap) -> bool:
    if gap.marks[0] in ".．" and _ITEM_NUMBER.search(gap.before[-5:]):
        return False
    if _OPEN_QUOTE.search(gap.before + gap.marks.rstrip("「『")) and _CLOSING_QUOTE.match(gap.after):
        return False
    around = gap.before[-20:] + gap.after[:20]
    if _KANA.search(around):
        return _is_japanese_end(gap)
    if _HANGUL.search(around):
        return _is_korean_end(gap)
    return gap.has_stop or (gap.marks != " " and len(gap.before) >= _SHORTEST_CLAUSE)


def line_goes_on(gap: Gap, is_wrapped: bool) -> bool:
    """For a line break with no punctuation before it."""
    last = gap.before[-8:]
    if _PARTICLE.match(gap.after):
        return True
    if _POLITE.search(last) or _KOREAN_FINAL.search(last) or "☺" in gap.marks:
        return False
    if is_wrapped or _PARTICLE_AFTER_NOUN.match(gap.after):
        return True
    is_bare = gap.marks.startswith((" ", "\n"))
    return is_bare and bool(_LINKING.search(last) or _KOREAN_LINKING.search(last))


def _is_japanese_end(gap: Gap) -> bool:
    marks, last = gap.marks.rstrip(), gap.before[-8:]
    if marks.endswith(("。", "．", "｡", ".")):
        return True
    if _PARTICLE.match(gap.after) and not marks.endswith(("「", "『", "（", "(")):
        return False  # 「高い。」と思った
    if marks.endswith(("」", "』", "）", ")")):
        is_aside = marks[0] in "(（" or ("。" not in marks and marks[-1] in ")）" and not _POLITE.search(last))
        return gap.has_stop and not is_aside and not _PARTICLE_AFTER_NOUN.match(gap.after)
    if gap.has_stop:
        return True
    if _POLITE.search(last):
        return True
    if "☺" in marks:
        return not _LINKING.search(last) and not _PARTICLE_AFTER_NOUN.match(gap.after)
    is_pause = "…" in marks and len(gap.before) >= _SHORTEST_CLAUSE
    return is_pause and bool(_PLAIN.search(last)) and not _LINKING.search(last)


def _is_korean_end(gap: Gap) -> bool:
    if _KOREAN_QUOTING.match(gap.after) and gap.marks.strip() != ".":
        return False
    if gap.has_stop:
        return True
    if _KOREAN_FINAL.search(gap.before[-3:]):
        # A short word more is an afterthought, unless it is a sentence by itself.
        following = gap.next_piece.strip()
        return bool(gap.marks.strip() or len(following) >= _SHORTEST_CLAUSE or _KOREAN_FINAL.search(following))
    if not gap.marks.strip() or len(gap.before) < _SHORTEST_CLAUSE:
        return False
    is_drawn_out = len(gap.last_word) == 1 and not gap.marks.strip("~")  # 진~짜
    return not is_drawn_out and not _KOREAN_LINKING.search(gap.before[-3:])
