"""Read-outs, and topics from LDA and Poisson factor analysis."""

import json

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.metrics import adjusted_rand_score
from support.processes import python_without
from support.tiny import SENTENCES, corpus, new_model, new_trainer, probabilities, save_encoder
from transformers import AutoModel

from modeling_topic_cfd import Detector
from modeling_topic_cfd.topics.fitting import fit_frozen_topics

VARIANTS = {
    "lda": {"topic_model": "lda", "pooling": "last3"},
    "pfa": {"topic_model": "pfa", "pooling": "last3_pooler"},
    "gru": {"pooling": "gru"},
    "lstm_gru": {"pooling": "lstm_gru", "topic_model": "none", "intervention": False},
}


@pytest.fixture(scope="module")
def variants(encoder, tmp_path_factory):
    folder, models = tmp_path_factory.mktemp("variants"), {}
    for name, options in VARIANTS.items():
        models[name] = new_model(encoder, **options)
        trainer = new_trainer(encoder, folder / name, models[name], num_train_epochs=10)
        trainer.train()
        trainer.save_model()
    return folder, models


@pytest.mark.parametrize("pooling", ["gru", "lstm_gru", "last3", "last3_pooler"])
@torch.no_grad()
def test_a_padded_sentence_has_the_features_of_the_papers_definition(encoder, tokenizer, pooling):
    model = new_model(encoder, pooling=pooling)
    alone = AutoModel.from_pretrained(encoder)(
        **tokenizer(SENTENCES[3], return_tensors="pt"), output_hidden_states=True
    )
    pooled, firsts, readout = alone.pooler_output[0], [layer[0, 0] for layer in alone.hidden_states], model.readout
    if pooling == "gru":
        expected = list(readout.gru(pooled[None])[1])
    elif pooling == "lstm_gru":
        states = readout.gru(readout.lstm(alone.last_hidden_state[0])[0])[0]
        expected = [pooled, states[-1, :16], states[0, 16:], states.mean(0), states.amax(0)]
    else:
        expected = firsts if pooling == "last3" else [pooled, *firsts]
    found = model(**tokenizer(SENTENCES, padding=True, return_tensors="pt")).sentence_embedding[3]
    torch.testing.assert_close(found, readout.project(torch.cat(expected)), atol=1e-5, rtol=0)


def test_an_encoder_without_a_pooler_gets_one(tokenizer, tmp_path):
    model = new_model(save_encoder(tmp_path, "distilbert"), pooling="last3_pooler")
    assert model.readout.pooler.weight.std() > 0.1
    assert probabilities(model, tokenizer).isfinite().all()


def test_lda_inference_matches_scikit_learn(encoder):
    bags = np.random.default_rng(0).poisson(np.kron(np.eye(3), np.ones((40, 4))) + 0.02)
    topic_model = new_model(encoder, topic_model="lda", topic_vocab_size=12).topic_model
    fit_frozen_topics(topic_model, sparse.csr_matrix(bags), seed=0)
    expected = LatentDirichletAllocation(3, random_state=0).fit(bags).transform(bags)
    assert topic_model.proportions(torch.tensor(bags).float()).numpy() == pytest.approx(expected, abs=5e-3)


def test_pfa_finds_the_mixture_that_made_the_counts(encoder):
    topic_model = new_model(encoder, topic_model="pfa", num_topics=2, topic_vocab_size=3).topic_model
    topic_model.word_weights[:] = torch.tensor([[0.5, 0.5, 0], [0, 0.5, 0.5]])
    found = topic_model.proportions(torch.tensor([[3.0, 4, 1], [0, 0, 0]]))
    torch.testing.assert_close(found, torch.tensor([[0.75, 0.25], [0.5, 0.5]]), atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", ["lda", "pfa"])
def test_frozen_topics_find_the_planted_subjects_also_in_onnx(variants, name):
    data = corpus(seed=2)
    exact, converted = (
        Detector(variants[0] / name, engine=engine).detect(data["text"]) for engine in ("torch", "onnx")
    )
    assert adjusted_rand_score(data["subject"], [result["topic"] for result in exact]) > 0.9
    assert converted == [row | {"probability": pytest.approx(row["probability"], abs=1e-4)} for row in exact]


def test_every_variant_learns_and_loads_without_the_package(variants, tokenizer):
    code = """
        import json, pathlib
        from transformers import pipeline

        def scores(folder):
            detect = pipeline("counterfactual-detection", model=str(folder), trust_remote_code=True, batch_size=2)
            return [result["probability"] for result in detect(sys.argv[2:])]

        print(json.dumps({folder.name: scores(folder) for folder in pathlib.Path(sys.argv[1]).iterdir()}))
    """
    folder, models = variants
    found = json.loads(python_without(["modeling_topic_cfd"], code, folder, *SENTENCES))
    for name, model in models.items():
        assert found[name] == pytest.approx(probabilities(model, tokenizer)[:, 1].tolist(), abs=1e-5)
        labels = probabilities(model, tokenizer, corpus(30, seed=5)["text"][:]).argmax(1)
        assert (labels == torch.tensor(corpus(30, seed=5)["label"][:])).float().mean() > 0.8
