import random
import re
import textwrap

import pytest

from modeling_topic_cfd.text.sentences import is_blank, split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


def assert_split_at_bars(marked):
    assert sentences(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Smith paid $3.50 for it.| Mr. Jones didn't.| Why?| Nobody knows!",
        "I like fruit, e.g. Apples, vs. The rest.| J. R. Tolkien lived in the U.S. Army base.",
        "It has cables, plugs etc.| The box was torn.| I said no.| See No. 5 on p. 12.",
        "I gave it 5.| Batteries died.| So did I.| Returns don't.| Nobody plugs it in.| Go.| Now.",
        "it broke.| i wish it had not.| it is approx. the size of a 5 oz. cup",
        "It broke.|I wish it hadn't.| See amazon.com or https://a.com/x.The?Q=1 now.",
        'He said "Stop."| Then he left.| "Really?" she asked.| It is (wow!) small.',
        "Das ist z. B. Mist, bzw. Schrott.| Es kostet ca. 5 Euro inkl. Versand.| Es gibt z.B. Die Ärzte.",
        "Am 3. Mai kam es, d. h. Montag.| Beim 2. Versuch ging es.| Es kam am 3.| Das war 2019.| Gut.",
        "Kabel, Stecker usw.| Leider fehlte Nr. 4 für 1.299,50 Euro.| Die elektr. Bürste ist gut.",
        "良かった。|でも「高い。」と思った！|本当？|「重い。大きい。」と母が言った。|３．５キロです。",
        "He left 😀.| Then 😀😀 came 𠮷野.| Great! 😀👍🏽| Would buy again.😍| Nice 👨‍👩‍👧",
        "Love it 😍| Would buy again. :)| The end.| I ❤️ This one",
        "A hard-wrapped\nLine goes\r\non.|\nNext one",
        "No stop|\n\nNext|\r\n \r\nThird|\u2029Fourth",
        "Pros:|\n- light|\n- cheap|\n1. First thing|\n2. Second thing",
        "It was good\n- but dear.",
        "... Well.| Yes!!! ???",
        "Cut \ud83d here.| Null \x00 there.",
        "👍",
        "壊れた。（笑）|買うかも？ｗ",
        "Scho\u0308ne Tu\u0308r.| Gut etc.| Wa\u0308re es so.\xa0|ich\xa0auch",
        "<b>It broke.</b>| <i>Very</i> sad.|<b>No.</b>",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert_split_at_bars(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "The lid is loose.|Battery would have been nice.",
        "Arrived late.|Bought it for my aunt.|Will not order again.",
        "Der Deckel klemmt.|Lieferung war schnell.",
        "Tampa solta.|entrega lenta.|NÃO GOSTEI.|NUNCA MAIS",
        "Too loud.|2 stars from me.| It ran 2.5 hours.",
        "I read manual.pdf on Amazon.de and Example.Com with Node.js.| Ask help@shop.example or Mr.Brown.",
        "nice lamp.| battery died fast.| returned it.| just wish it were brighter.",
        "good fit.| only wish it came in green.| five stars.",
        "gute lampe.| lieferung war schnell.| würde sie wieder kaufen.",
        "belle lampe.| livraison lente.| 3 jours de retard.",
        "i am 130 lbs. and short.| it fits at 130 lbs.| the sleeves do not.",
    ],
)
def test_a_full_stop_needs_no_space_and_no_capital(marked):
    assert_split_at_bars(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Schon nach 2. Wäsche war es grau.",
        "Ich hätte lieber Gr. M bestellt.",
        "Es hätte mind. Platz für zwei geben sollen.",
        "Hätte es ein zusätzl. Fach, wäre es perfekt.",
        "Mit einer ausführl. Anleitung wäre es leichter gewesen.",
        "Der Akku hält 20 Min. Dauerbetrieb aus.| Das ist ein herkömml. Modell.| Er heißt Karl.| Preis passt.",
        "I don't mind.| Shipping was quick.| No small feat.| It took 1 hr.| Setup was hard.",
        "Je n'aime pas ca.| Livraison lente.",
        "M. Dupont et Mme. Roy l'ont lu, cf. Tome 2, p. ex. Paris.| C'est ce qu'il est.| Dommage.",
        "La Sra. Ruiz pagó aprox. 20 euros, p. ej. Visa.| ¿Vale la pena?| Véase la pág. 3.",
        "I ordered size S.| Fits like a tent.",
        "I am 5'4\" and 130 lbs.| Medium would have fit better.",
        "I went with plan B.| Nothing worked.",
        "Ich trage Größe M.| Größe L wäre besser gewesen.",
        "i took the m.| sleeves were long.| Pedí la talla L.| Queda grande.| Mary J. Blige wore it.",
        "It fits a .45 case.| Bags, straps etc.| Nothing else came.",
        "Das (wirklich teure!) Kabel fehlt.| It lasted a week (!) Before dying.",
    ],
)
def test_abbreviations_are_told_from_last_words(marked):
    assert_split_at_bars(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Lovely mug 😍| Shipping was slow 😡| Box was crushed",
        "Lovely mug. :)| Handle is small.",
        "Too small :(| it went back ;-)| Thanks anyway",
        "A real 5⭐ Hotel with a 🐶 bed.",
        "It was fine…| Then the hinge snapped.",
        "nice colour...|runs very small . . .| Sent it back",
        "It is light... and cheap.| Well... maybe not.| It is very... Orange.",
        "It says &#34;waterproof.&#34;| It is not.",
        "It says &amp;quot;new.&amp;quot;| Mine wasn&#39;t &#128545;| Never again&hellip;| Sorry",
        "Saved to C:\\new\\notes at once.",
    ],
)
def test_emoji_ellipses_and_entities(marked):
    assert_split_at_bars(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "最高です！|となりの家にも勧めました。",
        "届きました！|のりが付いていれば良かった。",
        "軽い！と思ったのに、防水？のはずが壊れた！|がっかりです。",
        "可愛いです♪|もう少し大きければ良かったです。",
        "可愛いです😊|もう少し大きければ良かったです。",
        "すぐ壊れました…|買わなければ良かった。",
        "すぐ壊れました(笑)|買わなければ良かった。",
        "可愛いです|　もう少し大きければ良かったです",
        "すぐ壊れたｗｗ|色は好きです(^^)|また買います☆|送料が高いので★3つです・・・|残念",
        "この鞄は　とても軽いので…毎日使えるかな…と思います。",
        "质量很好.|物流太慢了……|下次不买了～|1.价格高。",
        "색이 예뻐요| 배송은 느렸다ㅠㅠ|생각보다 작고... 가볍습니다| 추천합니다",
        "यह अच्छा है।| दाम ज़्यादा है।",
    ],
)
def test_scripts_without_capitals(marked):
    assert_split_at_bars(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Great colour|\nRuns small|\nWish I had sized up",
        "Pros: light and cheap|\nCons: would have liked a longer cable",
        "色は綺麗です|\nサイズは小さめです|\nもう少し大きければ良かったです",
        "Schöne Farbe|\nFällt klein aus|\nHätte größer bestellen sollen",
        "Pros:|\n-light|\n-cheap|\n-would be better in red",
        "✅ light|\n✅ cheap|\n❌ should have had a lid",
        "1) light|\r\n2) cheap",
        "nice|\nruns a little small for me|\nsent it back",
        "Es kam mit einem\nKabel,\nAdapter fehlt|\nSchade",
        "色は綺麗ですが\nサイズが小さく、\n返品しました|\n残念",
        "质量很好|\n物流太慢",
    ],
)
def test_a_line_is_a_sentence_unless_it_goes_on(marked):
    assert_split_at_bars(marked)


@pytest.mark.parametrize(
    "prose",
    [
        "Last March I gave Anna this Acme Deluxe kettle, and I think I would have chosen Bosch if I had known. "
        "See https://www.example.com/kettles/acme-deluxe/reviews/page-two for what Mr. Lee says about &quot;Quick "
        "Boil&quot; mode. Still, I like Acme.",
        "Meine Tochter hätte diese schöne Lampe gern behalten, wenn nicht schon beim ersten Einschalten zwei kleine "
        "Birnen ihren Geist aufgegeben hätten. Gute Ware sieht anders aus.",
    ],
)
def test_wrapping_changes_no_sentence(prose):
    for width in range(28, 121):
        wrapped = textwrap.fill(prose, width, break_long_words=False, break_on_hyphens=False)
        assert split_sentences(wrapped) == split_sentences(prose), wrapped


def test_japanese_wrapped_in_mid_word_stays_whole():
    prose = (
        "説明書がもう少し丁寧に書かれていれば組み立てに三時間も掛からずに済んだはずなので本当に残念でなりません。" * 3
    )
    for width in range(25, 41):
        assert len(split_sentences(textwrap.fill(prose, width))) == 3, width


@pytest.mark.parametrize(
    "text",
    [
        "If it had the Yahoo! Mail app I would keep it.",
        "If it had played Help! Dad would have loved it.",
        "If it were bigger. I would have kept it.",
        "If it came in size S. I would have kept it.",
        "If I had known 😡 Nobody would have got one",
        "Had I known, honestly… Mum would have got socks.",
        "If the strap were longer\nI would have kept it",
        "I would have kept it... If it had fit.",
        "i wish it had... more room inside",
        "would have been perfect... two inches longer",
        "Wenn es größer wäre… Dann hätte ich es behalten.",
        "Wäre es größer\nHätte ich es behalten",
        "Si j'avais su... Je ne l'aurais pas acheté.",
        "Se fosse maior... seria muito melhor.",
        "もう少し大きければ…良かったです。",
        "もう少し安かったら😢\n買ったのに。",
        "もう少し軽ければ\n持ち歩けたのに。",
        "如果再大一点……就更好了",
        "좀 더 짧았음 좋겠다 싶어요",
        "조금만 더 짧았으면... 좋았을 텐데",
    ],
)
def test_a_conditional_is_not_cut_in_two(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    "marked",
    [
        "If you like blue buy it.| I would not.",
        "If only it were red…| Shipping was quick.",
        "I would keep it if it fit 😢| Colour is nice",
        "Hätte größer bestellen sollen|\nFarbe ist schön",
    ],
)
def test_a_whole_conditional_ends(marked):
    assert_split_at_bars(marked)


@pytest.mark.parametrize("between", ["&nbsp;", "&lt;br /&gt;", "\\n\\n", "\\r\\n", " &#160;<br>"])
def test_escaped_space_is_left_out(between):
    assert sentences(f"Too small.{between}Wish I had sized up.") == ["Too small.", "Wish I had sized up."]


def test_tags_end_a_sentence_and_are_left_out():
    assert sentences("<p>One<br>two<BR /><br/>three, e.g.</p> a < b") == ["One", "two", "three, e.g.", "a < b"]
    assert [is_blank(text) for text in ("", " <br />\n\u3000", "<b>", "<sigh>", "<br>.")] == [True] * 3 + [False] * 2


def test_no_character_is_lost_or_repeated():
    parts = [
        *"ab I.。!?「」\"')😀\ufe0f\n\r\t\x85\x1c\u2028\ud83d𠮷-1と@",
        "<br>",
        ". ",
        "The ",
        "z. B.",
        ":D",
        "\n- ",
        "\n\n",
    ]
    draw = random.Random(0)
    for _ in range(5000):
        text = "".join(draw.choices(parts, k=draw.randrange(25)))
        found = sentences(text)
        assert all(sentence and sentence == sentence.strip() for sentence in found), ascii(text)
        assert re.sub(r"\s", "", "".join(found)) == re.sub(r"<br>|\s", "", text), ascii(text)
        assert is_blank(text) == (not found), ascii(text)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("If I had known... I would not have bought it.", 1),
        ("If it were under 10 lbs. I would have kept it.", 1),
        ("It broke. I would not buy it again.", 2),
        ('Great fit.<div class="a">I wish it were red<br  />Really', 3),
    ],
)
def test_an_if_clause_keeps_its_consequent_and_tags_may_have_attributes(text, count):
    assert len(split_sentences(text)) == count
