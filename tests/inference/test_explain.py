import numpy as np
import pytest
import torch
from transformers import AutoModel

from modeling_topic_cfd import Detector, Explainer
from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.errors import InputError

SENTENCE = "i wish the kettle had a spoon and a whisk"


@pytest.fixture(scope="module")
def explainer(span_checkpoint):
    return Explainer(span_checkpoint, class_prior=0.02, threshold=0)


def test_it_agrees_with_the_detector_on_the_sentence_and_with_each_word_hidden(explainer, span_checkpoint):
    explanation, words = explainer.explain(SENTENCE), SENTENCE.split()
    # The tiny tokenizer has no mask token, so a hidden word is left out.
    texts = [SENTENCE, *(" ".join(words[:index] + words[index + 1 :]) for index in range(len(words)))]
    whole, *hidden = Detector(span_checkpoint, engine="torch", class_prior=0.02, threshold=0).detect(texts)
    assert explanation.probability == pytest.approx(whole["probability"], abs=1e-5)
    assert (explanation.antecedent, explanation.topics[0].topic) == (whole["antecedent"], whole["topic"])
    assert [word.text for word in explanation.words] == words
    changes = [result["probability"] - whole["probability"] for result in hidden]
    assert [word.change_if_hidden for word in explanation.words] == pytest.approx(changes, abs=1e-5)
    assert max(map(abs, changes)) > 1e-3


def test_a_word_is_hidden_behind_the_mask_token_where_there_is_one(span_checkpoint):
    explainer = Explainer(span_checkpoint)
    explainer._engine.tokenizer.mask_token = "[UNK]"
    changes = [word.change_if_hidden for word in explainer.explain("wish unknownword").words]
    assert (abs(changes[0]) > 1e-5, changes[1]) == (True, pytest.approx(0, abs=1e-6))


def test_attention_is_the_mean_over_layers_and_heads_summed_over_a_words_tokens(explainer, span_checkpoint, tokenizer):
    text = "wish kettle's oven"
    model = AutoModel.from_pretrained(span_checkpoint, attn_implementation="eager")
    layers = model(**tokenizer(text, return_tensors="pt"), output_attentions=True).attentions
    tokens = torch.cat(layers).mean((0, 1))[0, 1:-1].detach()
    expected = torch.stack([tokens[0], tokens[1:4].sum(), tokens[4]]) / tokens.sum()
    assert [word.attention for word in explainer.explain(text).words] == pytest.approx(expected.tolist(), abs=1e-5)


def test_markup_changes_no_explanation(explainer):
    plain, marked = map(explainer.explain, ("I wish it had a charger", "I <b>w&#105;sh</b> it had a charger"))
    assert (marked.probability, marked.words[1].text) == (plain.probability, "w&#105;sh")


def test_users_text_stays_text_in_every_view(explainer):
    sentence = "😀 <script>alert(1)</script> \x1b[31m充電器があれば"
    explanation = explainer.explain(sentence)
    assert all(sentence[word.start : word.end] == word.text for word in explanation.words)
    assert "充電" in [word.text[:2] for word in explanation.words]
    for html in (explanation.to_html(), explanation._repr_html_()):
        assert ("<script" in html, "&lt;script&gt;" in html) == (False, True)
    assert ("\x1b" in str(explanation), "<body" in explanation._repr_html_()) == (False, False)


@pytest.mark.parametrize(("text", "message"), [(" ", "one sentence"), (["a"], "one sentence"), ("a " * 99, "reads 64")])
def test_what_is_not_one_sentence_is_refused(explainer, text, message):
    with pytest.raises(InputError, match=message):
        explainer.explain(text)


def test_the_command_prints_a_table_or_writes_a_page(checkpoint, tmp_path, capsys):
    command = ["explain", "--model", str(checkpoint)]
    assert main([*command, SENTENCE]) == 0
    assert [line.split()[-1] for line in capsys.readouterr().out.splitlines()[-10:]] == SENTENCE.split()
    assert main([*command, "--text", SENTENCE, "--output", str(tmp_path / "why.html")]) == 0
    assert SENTENCE in (tmp_path / "why.html").read_text("utf-8")
    assert main([*command, SENTENCE, "--output", str(tmp_path / "why.pdf")]) == 2


def test_cues_that_stand_in_for_each_other_are_coloured_and_the_page_says_why(span_checkpoint):
    explainer = Explainer(span_checkpoint)

    def score(texts, decision):
        return {"logits": np.array([[0, 9 if "wish" in text or "had" in text else -9] for text in texts], np.float32)}

    explainer._engine.score = score
    found = explainer.explain(SENTENCE)
    assert [word.text for word, change in zip(found.words, found.mean_changes, strict=True) if change < -0.3] == [
        "wish",
        "had",
    ]
    assert "rgba(235, 120, 20, 0.75)" in found.to_html()
    assert all("No single word decides" in view for view in (found.to_html(), str(found)))
    assert not explainer.explain("i wish for a spoon").mean_changes
