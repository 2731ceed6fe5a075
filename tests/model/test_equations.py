"""Each equation against NumPy, SciPy or arithmetic done by hand."""

import math

import numpy as np
import pytest
import torch
from scipy import special, stats
from support.tiny import SENTENCES, new_model

from modeling_topic_cfd.model.intervention import PrototypeIntervention
from modeling_topic_cfd.model.label_prior import prior_distribution
from modeling_topic_cfd.topics.fitting import topic_loss
from modeling_topic_cfd.training.objective import warmed_up_gamma


def affine(layer, values):
    return values @ layer.weight.detach().numpy().T + (0 if layer.bias is None else layer.bias.detach().numpy())


def randomised(encoder, **options):
    model = new_model(encoder, **options)
    for name, tensor in model.state_dict().items():
        if not name.startswith("backbone") and tensor.is_floating_point():
            tensor.normal_(std=0.4)
    model.topic_model.set_vocabulary([10, 7, 20, 5], [4, 3, 2, 1])
    return model


def test_the_bag_counts_vocabulary_tokens_and_skips_padding(encoder):
    ids, mask = torch.tensor([[0, 7, 7, 9, 10, 2, 20]]), torch.tensor([[1, 1, 1, 1, 1, 1, 0]])
    bag = randomised(encoder).topic_model.bag_of_words(ids, mask)
    assert bag[0].tolist() == [1, 2, *[0] * 62]


@pytest.mark.parametrize("decoder", ["frequency", "relu"])
def test_topic_proportions_and_elbo_terms(encoder, decoder):
    topics = randomised(encoder, topic_decoder=decoder).topic_model
    counts = np.array([2.0, 0, 1, 3])
    bag = np.pad(counts, (0, 60))
    hidden = np.log1p(np.exp(affine(topics.hidden, bag)))
    mean, deviation = affine(topics.mean, hidden), np.exp(affine(topics.log_deviation, hidden))
    theta = special.softmax(mean)
    posteriors = [stats.norm(m, s) for m, s in zip(mean, deviation, strict=True)]
    kl = sum(-q.entropy() - q.expect(stats.norm.logpdf) for q in posteriors)
    logits = affine(topics.decoder, theta)[:4]
    weights = np.exp(np.maximum(logits, 0)) if decoder == "relu" else np.exp(logits) * [0.4, 0.3, 0.2, 0.1]
    phi = topics.decoder.weight.detach().numpy()[:4]
    cosines = phi @ theta / np.linalg.norm(phi, axis=1) / np.linalg.norm(theta)

    proportions, terms = topics(torch.tensor(bag[None], dtype=torch.float32), with_elbo=True)

    assert proportions[0].tolist() == pytest.approx(theta, rel=1e-4)
    expected = [kl, -counts @ np.log(weights / weights.sum()), counts @ np.log((1 + cosines) / 2)]
    assert terms[0].tolist() == pytest.approx(expected, rel=1e-4)


def test_training_samples_z_from_the_posterior(encoder):
    topics = randomised(encoder).topic_model.train()
    for layer, bias in ((topics.mean, [1.0, -1, 0]), (topics.log_deviation, np.log([0.3, 0.4, 1]).tolist())):
        layer.weight.data.zero_()
        layer.bias.data = torch.tensor(bias)
    theta, _ = topics(torch.zeros(20_000, 64))
    difference = (theta[:, 0] / theta[:, 1]).log().detach()
    assert (difference.mean().item(), difference.std().item()) == pytest.approx((2, 0.5), abs=0.02)


def test_a_word_opposite_to_theta_keeps_the_loss_and_gradient_finite(encoder):
    topics = randomised(encoder).topic_model
    bag = torch.eye(64)[:1]
    topics.decoder.weight.data[0] = -topics(bag)[0][0].detach()
    topics(bag, with_elbo=True)[1].sum().backward()
    assert all(parameter.grad.isfinite().all() for parameter in topics.parameters())


@pytest.mark.parametrize("num_labels", [2, 3])
def test_fusion_intervention_and_cross_entropy(encoder, tokenizer, num_labels):
    model = randomised(encoder, num_labels=num_labels)
    batch = tokenizer(SENTENCES[:1], return_tensors="pt")
    output = model(**batch, labels=torch.tensor([1]))
    first_token = model.backbone(**batch).last_hidden_state[0, 0].detach().numpy()
    fused = np.tanh(affine(model.fusion, np.concatenate([first_token, output.topic_proportions[0].detach().numpy()])))
    per_label = []
    for prototype in model.intervention.prototypes.numpy():
        joined = affine(model.intervention.combine, np.append(fused, affine(model.intervention.project, prototype)))
        per_label.append(special.softmax(affine(model.classifier, joined * stats.norm.cdf(joined))))
    expected = np.mean(per_label, axis=0)

    assert output.logits.softmax(-1)[0].tolist() == pytest.approx(expected, rel=1e-3)
    assert output.loss.item() == pytest.approx(-math.log(expected[1]), abs=1e-4)


def test_replacing_the_prior_follows_bayes_rule(encoder, tokenizer):
    model = new_model(encoder, train_prior=[0.8, 0.2])
    model.classifier.weight.data.zero_()
    model.classifier.bias.data = torch.tensor([0.4, 0.6]).log()
    batch = tokenizer(SENTENCES[:1], return_tensors="pt")
    model.config.class_prior = "uniform"
    assert model(**batch).logits.softmax(-1)[0].tolist() == pytest.approx([1 / 7, 6 / 7])
    model.config.class_prior = 0.02
    assert model(**batch).logits.softmax(-1)[0, 1].item() == pytest.approx(0.06 / (0.06 + 0.49))
    assert model.train()(**batch).logits.softmax(-1)[0].tolist() == pytest.approx([0.4, 0.6])


@pytest.mark.parametrize("prior", [0, 1, -0.1, "often", [0.5, 0.6], [0.2, 0.3, 0.5], float("nan")])
def test_an_impossible_prior_is_refused(prior):
    with pytest.raises(ValueError, match="class prior"):
        prior_distribution(prior, 2)


def test_prototypes_are_decaying_means_that_ignore_an_absent_label():
    head = PrototypeIntervention(hidden_size=1, num_labels=2)
    head.init_buffers()
    head.update_prototypes(torch.tensor([[6.0], [5.0]]), torch.tensor([3.0, 1.0]))
    head.update_prototypes(torch.tensor([[10.0], [0.0]]), torch.tensor([1.0, 0.0]))
    assert head.prototypes[:, 0].tolist() == pytest.approx([(0.98 * 6 + 10) / (0.98 * 3 + 1), 5])


def test_topic_loss_weights_its_terms():
    terms = torch.tensor([[2.0, 30, -4], [4.0, 50, -8]])
    assert topic_loss(terms, kl_weight=0.1, gamma=0.25).item() == pytest.approx(0.3 + 40 + 1.5)


@pytest.mark.parametrize(
    ("warmup", "step", "expected"), [(1000, 0, 0), (1000, 400, 0.1), (1000, 5000, 0.25), (0.5, 50, 0.125), (0, 0, 0.25)]
)
def test_gamma_rises_linearly_and_stays(warmup, step, expected):
    assert warmed_up_gamma(0.25, warmup, step, total_steps=200) == pytest.approx(expected)
