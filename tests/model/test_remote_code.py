"""Checkpoints must work offline in a process that cannot import this package."""

import json
from pathlib import Path

import numpy as np
import pytest
from support.processes import python_without
from support.tiny import SENTENCES, probabilities
from transformers.dynamic_module_utils import get_relative_import_files, get_relative_imports

USE_CHECKPOINTS = """
    import json, shutil
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer, pipeline

    final, scratch, texts = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
    found = {}

    def use(name, folder):
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=True)
        for auto in (AutoModel, AutoModelForSequenceClassification):
            model = auto.from_pretrained(folder, trust_remote_code=True)
            logits = model(**tokenizer(texts, padding=True, return_tensors="pt")).logits
            found[f"{name} {auto.__name__}"] = logits.softmax(-1)[:, 1].tolist()
        classify = pipeline("text-classification", model=folder, trust_remote_code=True)
        results = classify(texts, top_k=None, batch_size=3)
        found[f"{name} stock"] = [{r["label"]: r["score"] for r in both}["counterfactual"] for both in results]
        detect = pipeline("counterfactual-detection", model=folder, trust_remote_code=True)
        found[f"{name} ours"] = [result["probability"] for result in detect(texts)]
        return model, tokenizer, classify

    use("intermediate", f"{final}/checkpoint-60")
    for part in use("final", final)[:2]:
        part.save_pretrained(f"{scratch}/copy")
    use("copy", f"{scratch}/copy")[2].save_pretrained(f"{scratch}/copy.2")
    shutil.rmtree(f"{scratch}/copy")
    model, _, classify = use("copy of a copy", f"{scratch}/copy.2")
    awkward = [classify(text)[0]["score"] for text in ("", "the and of it", "kettle " * 5000)]
    print(json.dumps({"probabilities": found, "awkward": awkward, "topics": model.topic_words(5)}))
"""


@pytest.fixture(scope="module")
def remote(checkpoint, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("remote")
    arguments = (checkpoint, scratch, json.dumps(SENTENCES))
    return json.loads(python_without(["modeling_topic_cfd"], USE_CHECKPOINTS, *arguments, cwd=scratch))


def test_every_route_gives_the_trained_probabilities(remote, trained, tokenizer):
    assert len(remote["probabilities"]) == 16
    for route, found in remote["probabilities"].items():
        np.testing.assert_allclose(found, probabilities(trained, tokenizer)[:, 1], atol=1e-5, err_msg=route)


def test_awkward_text_gets_a_finite_answer(remote):
    assert [0.5 <= score <= 1 for score in remote["awkward"]] == [True] * 3


def test_topic_words_travel(remote, trained):
    assert remote["topics"] == trained.topic_words(5)


def test_a_checkpoint_holds_no_pickle_and_no_local_path(checkpoint, encoder):
    assert {file.suffix for file in checkpoint.iterdir() if file.is_file()} == {".json", ".md", ".py", ".safetensors"}
    assert str(encoder) not in (checkpoint / "config.json").read_text()


@pytest.mark.parametrize("entry", ["modeling_topic_causal", "configuration_topic_causal", "pipeline_counterfactual"])
def test_an_entry_file_imports_every_sibling_that_it_needs(checkpoint, entry):
    """Before 5.10, Transformers loads no others. `make test-versions` runs those versions."""
    file = checkpoint / f"{entry}.py"
    assert set(get_relative_imports(file)) == {Path(needed).stem for needed in get_relative_import_files(file)}


def test_the_tokenizer_names_a_class_that_version_4_has(checkpoint):
    assert (
        json.loads((checkpoint / "tokenizer_config.json").read_text())["tokenizer_class"] == "PreTrainedTokenizerFast"
    )
