"""Check that new checkpoints load and predict alike on other versions of Transformers: `make test-versions`.

Each version is installed once into a folder of its own, and shares torch with this environment. That needs the
network, so this is no part of the default tests.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent
# The oldest, and the first after each change to configurations or to the loading of code.
VERSIONS = ("4.57.1", "5.0.0", "5.4.0", "5.9.0", "5.20.2")
KINDS = {
    "bert": {"span_head": True, "class_prior": 0.2},
    "xlm-roberta": {"topic_model": "lda", "pooling": "lstm_gru"},
    "modernbert": {"topic_model": "none", "intervention": False, "pooling": "last3"},
    "distilbert": {"num_labels": 3},
}


def train_checkpoints(folder):
    from support.tiny import new_model, new_trainer, save_encoder, span_corpus, word_tokenizer

    for kind, options in KINDS.items():
        tokenizer = word_tokenizer()
        tokenizer.add_special_tokens({"extra_special_tokens": ["[PRODUCT]"]})
        encoder = save_encoder(folder / f"{kind}-encoder", kind, tokenizer)
        if kind == "modernbert":  # not the default bases, which any version would get right
            bases = {"full_attention": 50.0, "sliding_attention": 7.0}
            rope = {name: {"rope_type": "default", "rope_theta": base} for name, base in bases.items()}
            options = options | {"rope_parameters": rope}
        data = span_corpus() if options.get("span_head") else None
        trainer = new_trainer(encoder, folder / kind, new_model(encoder, **options), data, num_train_epochs=4)
        trainer.train()
        trainer.save_model()
        yield folder / kind


def installed(version, home):
    folder = home / version
    if not any(folder.glob(f"transformers-{version}.dist-info")):
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--no-warn-conflicts"]
        subprocess.run([*command, "--upgrade", "--target", folder, f"transformers=={version}"], check=True)
    return folder.resolve()


def answers(checkpoints, packages=""):
    """The version and what probe.py found, or else its error."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"PYTHONPATH": str(packages), "HF_HOME": scratch, "HF_HUB_OFFLINE": "1"}
        command = [sys.executable, HERE.resolve() / "probe.py", *checkpoints]
        done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr[-3000:])
    return json.loads(done.stdout.splitlines()[-1])


def differences(version, checkpoints, home, expected):
    try:
        found_version, found = answers(checkpoints, installed(version, home))
    except RuntimeError as error:
        return [str(error)]
    assert found_version == version, f"{found_version} was imported"
    return [name for name in expected if found[name] != pytest.approx(expected[name], abs=1e-4)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("versions", nargs="*", default=VERSIONS)
    parser.add_argument("--checkpoint", type=Path, action="append", help="check this one, and not tiny new ones")
    parser.add_argument("--home", type=Path, default=Path("build/transformers"), help="where to install the versions")
    options = parser.parse_args()
    sys.path.insert(0, str(HERE.parent))
    os.environ.update(HF_HUB_DISABLE_PROGRESS_BARS="1", HF_DATASETS_DISABLE_PROGRESS_BARS="1")
    with tempfile.TemporaryDirectory() as scratch:
        checkpoints = [path.resolve() for path in options.checkpoint or train_checkpoints(Path(scratch))]
        own_version, expected = answers(checkpoints)
        failed = False
        for version in options.versions:
            wrong = differences(version, checkpoints, options.home, expected)
            print(
                f"{version}: "
                + ("\n".join(["FAILED", *wrong]) if wrong else f"{len(expected)} answers as in {own_version}")
            )
            failed = failed or bool(wrong)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
