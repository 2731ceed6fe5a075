"""Common subjects of wishes, whose words an encoder doesn't reliably bring together."""

from collections.abc import Iterable

from .patterns import either, pattern

_SYNONYMS = {
    "colors": r"""colou?r(s|way|ways)? shades? hues? black white red blue green gr[ae]y navy pink purple yellow orange
        brown beige ivory cream coral farben? schwarz weiß rot blau grün 色 カラー\w* 黒 白 赤 青""",
    "material": r"fabrics? materials? stoff 生地 素材",
    "natural fiber": r"natural_fib(er|re)s? cotton silk linen wool cashmere baumwolle 綿 コットン",
    "lining": r"lined lining liner gefüttert 裏地",
    "pockets": r"pockets? taschen ポケット",
    "sleeves": r"sleeve[sd]? ärmel 袖",
    "zipper": r"zip(s|pers?)? rei(ß|ss)verschluss ファスナー ジッパー チャック",
    "battery": r"batter(y|ies) akku(laufzeit)? batterien? バッテリー 電池",
    "charger": r"""chargers? charging_(cable|cord) (power|ac|dc|wall)_(supply|adapt[eo]r)
        lade(gerät|kabel) netzteil 充電器 (電源|ac)アダプター?""",
    "cable": r"(power_)?(cable|cord)s? (netz|strom)?kabel (電源)?(ケーブル|コード)",
    "remote": r"remote(s|_control)? fernbedienung リモコン",
    "screen": r"screens? displays? bildschirm 画面 ディスプレイ",
    "speaker": r"speaker('?s)? lautsprecher スピーカー?",
    "wireless": r"wireless cordless kabellos ワイヤレス コードレス 無線",
    "case": r"((carrying|storage)_)?(case|pouch) (carrying|storage)_bag etui (schutz)?hülle ケース",
    "handle": r"handles? (trage)?griffe? 持ち手 取っ手 ハンドル",
    "lid": r"lids? deckel 蓋 フタ",
    "instructions": r"instructions? manuals? directions documentation \w*anleitung handbuch \w*説明書 マニュアル",
    "packaging": r"packag(ing|ed) verpack(ung|t) 梱包 包装",
    "sound": r"(sound|audio)(_quality)? (ton|klang)(qualität)? 音質?",
    "camera": r"cameras? kameras? カメラ",
    "microphone": r"mi(c|crophone)s? mikro(fon)? マイク",
    "keyboard": r"keyboards? tastatur キーボード",
    "switch": r"switch(es)? schalter スイッチ",
    "button": r"buttons? knopf knöpfe tasten? ボタン",
    "strap": r"straps? (trage|schulter)?(gurt|riemen) ストラップ",
    "hood": r"hood(ed)? kapuze フード",
    "waterproof": r"water(proof|_resistant) wasser(dicht|fest) 防水",
    "delivery": r"delivery shipping lieferung versand zustellung 配送 配達 発送",
    "staff": r"staff employees mitarbeiter スタッフ 店員",
    "breakfast": r"breakfast frühstück 朝食",
    "pictures": r"pictures? photos? bilder(n)? fotos? 写真",
    "subtitles": r"subtitles? untertitel 字幕",
    "reviews": r"review\w* comments? listened heeded advice rezension\w* bewertung\w* レビュー 口コミ",
    "known": r"known knew gewusst wissen",
}
_NAMES = list(_SYNONYMS)
_ANY = pattern(
    "|".join(rf"(?<!\S)(?P<n{place}>{either(words)})(?!\S)" for place, words in enumerate(_SYNONYMS.values()))
)


def canonical(words: Iterable[str]) -> list[str]:
    """In lower case, with one word for all its synonyms, and each word once."""
    text = _ANY.sub(lambda match: _NAMES[int(str(match.lastgroup)[1:])], " ".join(words).lower())
    return list(dict.fromkeys(text.split()))
