"""What trained full models take from their topics and prototypes, on validation sentences.

topic-cfd experiment benchmarks/experiments/cpu-validation-trials.yaml --output trials --keep-models
python -m benchmarks.method_parts trials/*__full__*/model [--data_dir DATA]
"""

import argparse
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from transformers import AutoTokenizer

from modeling_topic_cfd import TopicCausalForSequenceClassification
from modeling_topic_cfd.topics.vocabulary import TopicCorpus

from .common import named_split, save_result

TRAINED_ON = "amcd-en"
SETS = (TRAINED_ON, "semeval2020")


@torch.no_grad()
def measure(checkpoint: str, train: Any, validation: dict[str, Any]) -> dict[str, dict[str, float]]:
    model = TopicCausalForSequenceClassification.from_pretrained(checkpoint)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    assert model.intervention is not None
    assert model.topic_model is not None
    corpus = TopicCorpus(tokenizer(train["text"][:], truncation=True)["input_ids"], train["text"][:])
    from_topics = LogisticRegression().fit(corpus.proportions(model.topic_model), train["label"][:])
    prototypes = model.intervention.prototypes

    def probabilities(sentences: torch.Tensor, topics: torch.Tensor, given: torch.Tensor) -> np.ndarray:
        assert model.intervention is not None
        model.intervention.prototypes = given
        return model._label_log_probabilities(model._fused(sentences, topics))[:, 1].exp().numpy()

    found = {}
    for name, rows in validation.items():
        batches = (batch["text"] for batch in rows.iter(32))
        outputs = [model(**tokenizer(texts, truncation=True, padding=True, return_tensors="pt")) for texts in batches]
        sentences = torch.cat([output.sentence_embedding for output in outputs])
        topics = torch.cat([output.topic_proportions for output in outputs])
        shuffled = topics[np.random.default_rng(0).permutation(len(topics))]
        changed = {
            "shuffled_topics": probabilities(sentences, shuffled, prototypes),
            "equal_prototypes": probabilities(sentences, topics, prototypes.mean(0).expand_as(prototypes)),
        }
        as_trained = probabilities(sentences, topics, prototypes)
        found[name] = {
            "sentences": len(rows),
            "counterfactual": float(np.mean(rows["label"][:])),
            "mean_probability": float(as_trained.mean()),
            "topics_auc": float(roc_auc_score(rows["label"][:], from_topics.decision_function(topics.numpy()))),
            **{change: float(((new > 0.5) != (as_trained > 0.5)).mean()) for change, new in changed.items()},
        }
    return found


def by_length(rows: Any) -> Any:
    return rows.select(np.argsort([len(text) for text in rows["text"]], kind="stable"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoints", nargs="+")
    parser.add_argument("--data_dir")
    args = parser.parse_args()
    train = named_split(TRAINED_ON, "train", args.data_dir)
    validation = {name: by_length(named_split(name, "validation", args.data_dir)) for name in SETS}
    save_result("method_parts", {"models": [measure(path, train, validation) for path in args.checkpoints]})


if __name__ == "__main__":
    main()
