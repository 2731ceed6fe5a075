import os
import shutil
import tempfile

import pytest

# Before any Hugging Face import: no test may reach the Hub or touch the user's caches.
HOME = tempfile.mkdtemp(prefix="topic-cfd-tests-")
os.environ.update(HF_HOME=HOME, HF_HUB_OFFLINE="1", HF_HUB_DISABLE_PROGRESS_BARS="1", TOKENIZERS_PARALLELISM="false")
# Tiny models gain nothing from threads, and test processes run side by side.
os.environ["OMP_NUM_THREADS"] = "1"


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    from support.tiny import save_encoder

    return save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tokenizer(encoder):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(encoder)


@pytest.fixture(scope="session")
def checkpoint(encoder, tmp_path_factory):
    """A trained model's folder, which also holds one intermediate checkpoint. Don't change it."""
    from support.tiny import new_trainer

    folder = tmp_path_factory.mktemp("trained") / "cfd-v0.1"
    trainer = new_trainer(encoder, folder, num_train_epochs=10, save_strategy="steps", save_steps=60)
    trainer.train()
    trainer.save_model()
    return folder


@pytest.fixture(scope="session")
def span_checkpoint(encoder, tmp_path_factory):
    from support.tiny import new_model, new_trainer, span_corpus

    folder = tmp_path_factory.mktemp("spans")
    trainer = new_trainer(encoder, folder, new_model(encoder, span_head=True), span_corpus(), num_train_epochs=12)
    trainer.train()
    trainer.save_model()
    return folder


@pytest.fixture
def trained(checkpoint):
    from modeling_topic_cfd import TopicCausalForSequenceClassification

    return TopicCausalForSequenceClassification.from_pretrained(checkpoint)
