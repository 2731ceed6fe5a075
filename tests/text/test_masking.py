import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling_topic_cfd.text.masking import MASK, masked


@pytest.mark.parametrize(
    "marked",
    [
        "Send it to <erika.o'neil+shop@mail.example.co.uk>.",
        "Schreibt an <jürgen@bücher.example>, bitte",
        "連絡は<taro＠example.jp>までお願いします",
        "<erika%40example.com> or <max (at) example (dot) org>",
        "Call me on +<1 202 555 0143> about order <302-5550143>.",
        "Call (<202) 555-0143>, <202.555.0143> or <555-0143>",
        "Unter <030 / 1234567>, +<49 (0)171 2345678> ou <06.12.34.56.78>",
        "電話は<０３ー１２３４ー５６７８>です。注文番号は<4711>です",
        "请打<13800138000>，<010-1234-5678>로 전화",
        "My card <4111 1111 1111 1111>, the one ending in <4242>, or **** <1881>",
        "Refund to <DE89 3704 0044 0532 0130 00> or <NL91 ABNA 0417 1643 00> or <GB29NWBK60161331926819> now",
        "Parcel <1Z999AA10123456784>, order #<48213>, booking <X7K2PQ>, Kundennummer: <55123>",
        "About <ORD-2024-001234> and <112-1234567-1234567>, CPF <123.456.789-09>",
        "See https://shop.example.com</orders?token=abc> today",
        "It was <482913>.",
    ],
)
def test_addresses_and_numbers_are_hidden_and_nothing_else(marked):
    pieces = marked.replace(">", "<").split("<")
    hidden = ("".join(MASK if place % 2 and c.isalnum() else c for c in piece) for place, piece in enumerate(pieces))
    assert masked("".join(pieces)) == "".join(hidden)


@pytest.mark.parametrize(
    "text",
    [
        "I wish I had known on 21/03/2024, 2024-03-21 10:30, 21.03.24 or in 2019-2023.",
        "If only it cost $1,299.99, $2300.00, 1.299,00 € or 150000 won, and not 1,000,000 or 1000-2000.",
        "Version 5.12.139 of the WH-1000XM4 should do 1920x1080 on my RTX 4090 without 0x80070005.",
        "I wish I could order 2, order 1000 more, or use a card 128GB in size.",
        "Open 0900-1700 or 9.30-17.00, 24/7, for my 330 2021. Mute @everyone, me@home, on example.com.",
    ],
)
def test_dates_prices_versions_and_sizes_stay(text):
    assert masked(text) == text


@given(st.lists(st.sampled_from([*"a1９@.- /(😀é", "order ", "x@y.de", "5550143"])).map("".join))
def test_every_offset_holds(text):
    assert all(after in (before, MASK) for before, after in zip(text, masked(text), strict=True))
