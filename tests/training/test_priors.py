import datasets
import pytest
from support.tiny import SENTENCES, corpus, new_model, new_trainer, probabilities, save_encoder
from transformers import AutoModel

from modeling_topic_cfd.errors import InputError

# The text says nothing but its source, and the sources differ only in their share of positives.
TWO_SOURCES = datasets.Dataset.from_list(
    [
        {"text": text, "label": int(index < positives), "source": text}
        for text, positives in (("kettle", 24), ("guitar", 4))
        for index in range(32)
    ]
)


@pytest.mark.parametrize(("reference", "expected"), [(None, [0.75, 0.125]), (0.2, [0.2, 0.2])])
def test_offsets_keep_a_sources_share_out_of_the_model(tokenizer, tmp_path, reference, expected):
    encoder = save_encoder(tmp_path / "encoder", dropout=0)
    model = new_model(encoder, topic_model="none", intervention=False, classifier_dropout=0)
    options = {"max_steps": 80, "per_device_train_batch_size": 64, "reference_prior": reference}
    trainer = new_trainer(encoder, tmp_path, model, TWO_SOURCES, **options)
    trainer.raise_on_collapse = False  # With the offsets, the right answer is the same for every sentence.
    trainer.train()
    assert probabilities(model, tokenizer, ["kettle", "guitar"])[:, 1].tolist() == pytest.approx(expected, abs=0.02)
    assert model.config.train_prior[1] == pytest.approx(reference or 28 / 64)
    assert trainer.evaluate(TWO_SOURCES)["eval_guitar_accuracy"] == 28 / 32


def test_calibration_softens_a_model_that_errs_on_validation_data(encoder, trained, tokenizer, tmp_path):
    noisy = corpus(seed=1).map(lambda row, index: {"label": row["label"] ^ (index % 5 == 0)}, with_indices=True)
    options = {"max_steps": 1, "calibrate": True, "trainer_options": {"eval_dataset": noisy}}
    trainer = new_trainer(encoder, tmp_path, trained, **options)
    trainer.train()
    trainer.save_model()
    reloaded = AutoModel.from_pretrained(tmp_path)
    assert probabilities(reloaded, tokenizer, SENTENCES[:1])[0, 1].item() == pytest.approx(0.8, abs=0.07)
    new_trainer(encoder, tmp_path, reloaded, max_steps=1).train()
    assert reloaded.config.temperature == 1


@pytest.mark.parametrize(
    ("options", "message"), [({"calibrate": True}, "validation"), ({"reference_prior": 2}, "prior")]
)
def test_unusable_options_are_refused_before_training(encoder, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        new_trainer(encoder, tmp_path, **options).train()
