from huggingface_hub import ModelCard
from markdown_it import MarkdownIt
from support.tiny import corpus, new_model, new_trainer

from modeling_topic_cfd.data.named_sets import Source


def test_the_card_has_metrics_topics_data_and_usage(encoder, tmp_path):
    trainer = new_trainer(encoder, tmp_path)
    trainer.card_facts.sources = [Source("reviews", ("de",), "Labelled by its authors", "CC BY 4.0")]
    trainer.train()
    mcc = trainer.evaluate(corpus(20, seed=1))["eval_mcc"]
    trainer.save_model()
    card = ModelCard.load(tmp_path / "README.md")
    assert {result.metric_type: result.metric_value for result in card.data.eval_results}[
        "matthews_correlation"
    ] == round(mcc, 4)
    assert card.data.language == ["de"]
    for expected in (", ".join(trainer.model.topic_words(10)[0]), "Labelled by its authors", "CC BY 4.0", "pipeline("):
        assert expected in card.text


def test_users_text_stays_text(encoder, tmp_path):
    labels = {0: "<script>alert(1)</script>", 1: "a | b\n# [c](http://example.org) {{ 7 * 7 }}"}
    trainer = new_trainer(encoder, tmp_path, new_model(encoder, id2label=labels), max_steps=1)
    trainer.card_facts.sources = [Source("<img src=x>.csv\n---")]
    trainer.train()
    trainer.save_model()
    html = MarkdownIt().enable("table").render(ModelCard.load(tmp_path / "README.md").text)
    assert "<td>&lt;script&gt;alert(1)&lt;/script&gt;</td>" in html
    assert "<td>a | b # [c](http://example.org) {{ 7 * 7 }}</td>" in html
    assert "<img" not in html
