import sys

import pytest
from huggingface_hub import constants

from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.text import language
from modeling_topic_cfd.text.language import identify_language, language_code

GERMAN = "Schade, dass kein Ladegerät dabei war, sonst hätte ich fünf Sterne gegeben."


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("I wish the kettle had come with a longer cable.", "en"),
        (GERMAN, "de"),
        (GERMAN.upper(), "de"),
        ("充電器が付いていればよかったのに。", "ja"),
        ("如果當初有附充電器就好了，這樣我就不用另外買了。", "zh"),
        ("חבל שלא היה מטען באריזה, אחרת הייתי נותן חמישה כוכבים", "he"),
        (f"<3 {GERMAN}", "de"),
        ('<span title="read the whole review of this product and what the other people think">' * 3 + GERMAN, "de"),
        ("https://shop.example/the-best-kettle-that-you-have-ever-seen-with-a-very-long-cable " * 3 + GERMAN, "de"),
        ("Great app", "en"),
        ("Sehr gut", "de"),
        ("Szkoda, że w zestawie nie było ładowarki.", "pl"),
        ("Synd att det inte följde med någon laddare.", "sv"),
        ("Llàstima que no portés cap carregador, si no li hauria donat cinc estrelles.", "ca"),
        ("Жаль, что не было зарядки.", "ru"),
        ("如果當初有附充電器就好喇，噉我就唔使另外買。", "zh"),
        ("4006381333931 12.03.2024 " * 10 + GERMAN * 8, "de"),
        ("ok", "und"),
        ("Super", "und"),
        ("最高！", "und"),
        ("。。。。。", "und"),
        ("5/5 👍", "und"),
        ("ދިވެހި ބަހުން ލިޔެފައިވާ", "und"),
    ],
)
def test_a_text_gets_a_standard_code(text, code):
    assert identify_language(text) == code


def test_no_character_is_refused():
    for start in range(0, sys.maxunicode + 1, 1024):
        assert identify_language("".join(map(chr, range(start, start + 1024)))).isalpha()


def test_the_model_is_unpacked_once(monkeypatch):
    language._identifier.__wrapped__()
    monkeypatch.delattr(language, "_unpacked_model")
    assert language._identifier.__wrapped__().classify(GERMAN)[0] == "de"


def test_without_a_writable_cache_the_answers_are_the_same(monkeypatch):
    cached = language._identifier()
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", __file__)
    assert language._identifier.__wrapped__().rank("sehr gut") == cached.rank("sehr gut")


def test_a_language_is_understood_as_people_type_it():
    assert {language_code(typed) for typed in ("pt", "PT", "pt-BR", "pt_BR", " portuguese")} == {"pt"}
    for typed in ("jp", "", "en,de"):
        with pytest.raises(InputError, match="such as en, de or ja"):
            language_code(typed)
