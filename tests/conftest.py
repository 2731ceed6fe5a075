import json
import os
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from modeling_topic_cfd.cli.main import main

# Before any Hugging Face import: only a test that asks for `users_hub_cache` may reach the Hub or the user's caches.
# Workers inherit the changed variables, so the user's own are handed down beside them.
_CHANGED = {name: os.environ[name] for name in ("HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE") if name in os.environ}
USERS_ENVIRONMENT = json.loads(os.environ.setdefault("TOPIC_CFD_USERS_ENVIRONMENT", json.dumps(_CHANGED)))
HOME = tempfile.mkdtemp(prefix="topic-cfd-tests-")
os.environ.update(HF_HOME=HOME, HF_HUB_OFFLINE="1", HF_HUB_DISABLE_PROGRESS_BARS="1", TOKENIZERS_PARALLELISM="false")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Tiny models gain nothing from threads, and test processes run side by side.
os.environ["OMP_NUM_THREADS"] = "1"

# The same examples on every run and machine, however slow.
settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session")
def users_hub_cache():
    """The variables with which another process downloads a real encoder once, and finds it again in later runs."""
    if USERS_ENVIRONMENT.get("HF_HUB_OFFLINE") == "1":
        pytest.skip("it downloads an encoder, and HF_HUB_OFFLINE is set")
    home = USERS_ENVIRONMENT.get("HF_HOME", "~/.cache/huggingface")
    return {"HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": USERS_ENVIRONMENT.get("HF_HUB_CACHE", f"{home}/hub")}


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    from support.tiny import save_encoder

    return save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def sentence_encoder(tmp_path_factory):
    from support.wishes import save_sentence_encoder

    return save_sentence_encoder(tmp_path_factory.mktemp("sentence-encoder"))


@pytest.fixture(scope="session", autouse=True)
def quick_wish_models(sentence_encoder):
    """tests/wish_ranking/test_ready_models.py runs the real ones, in a process of their own."""
    from support.wishes import KeywordReader

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("modeling_topic_cfd.wish_ranking.models.WishReader", KeywordReader)
        patch.setattr("modeling_topic_cfd.inference.ready.PHRASE_ENCODER", str(sentence_encoder))
        yield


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


@pytest.fixture(scope="module")
def chromium():
    from support.browser import Browser

    with Browser() as browser:
        yield browser


@pytest.fixture
def trained(checkpoint):
    from modeling_topic_cfd import TopicCausalForSequenceClassification

    return TopicCausalForSequenceClassification.from_pretrained(checkpoint)


@pytest.fixture
def library_log(caplog, monkeypatch):
    """`caplog` with Transformers' messages too, also those that it gives only once."""
    from transformers.utils.logging import get_logger, warning_once

    monkeypatch.setattr(get_logger(), "propagate", True)
    warning_once.cache_clear()
    return caplog


@pytest.fixture
def write(tmp_path):
    """Save text or bytes exactly as given, and return the path."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return str(path)

    return save


@pytest.fixture
def found(tmp_path):
    from support.outputs import reviews, write_output

    return write_output(tmp_path / "found.jsonl", reviews())


@pytest.fixture
def command(capsys):
    """Run topic-cfd, which must succeed, and give what it printed."""

    def run(*arguments):
        status, printed = main(list(map(str, arguments))), capsys.readouterr()
        assert status == 0, printed.err
        return printed

    return run


@pytest.fixture
def refusal(capsys):
    """Run topic-cfd, which must refuse in a line or two, and give the message."""

    def run(*arguments):
        assert main(list(map(str, arguments))) == 2
        message = capsys.readouterr().err.partition("error: ")[2]
        assert 1 <= len(message.splitlines()) <= 2
        return message

    return run


@pytest.fixture
def rates(command, tmp_path):
    """Run `topic-cfd rates`, and give its rows by (unit, group)."""

    def run(*arguments):
        command("rates", *arguments, "--output", tmp_path / "rates.jsonl")
        rows = map(json.loads, (tmp_path / "rates.jsonl").read_text("utf-8").splitlines())
        return {(row["unit"], row["group"]): row for row in rows}

    return run


@pytest.fixture
def wishes(command, sentence_encoder, tmp_path):
    """Run `topic-cfd wishes`, and give the lines of its output."""
    from support.wishes import read_lines

    def run(*arguments):
        command("wishes", *arguments, "--encoder", sentence_encoder, "--output", tmp_path / "wishes.jsonl")
        return read_lines(tmp_path / "wishes.jsonl")

    return run
