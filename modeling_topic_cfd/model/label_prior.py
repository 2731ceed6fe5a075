"""Replacing the class shares that a model was trained under."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

Prior = Sequence[float] | float | str


def prior_distribution(prior: Prior, num_labels: int) -> list[float]:
    """One share per label, from a list, `"uniform"`, `"0.2,0.8"`, or the share of label 1 out of two."""
    if isinstance(prior, str) and prior.strip().lower() == "uniform":
        return [1 / num_labels] * num_labels
    try:
        parts = prior.split(",") if isinstance(prior, str) else [prior] if isinstance(prior, int | float) else prior
        shares = [float(part) for part in parts]
    except (TypeError, ValueError):
        shares = []
    if len(shares) == 1 and num_labels == 2:
        shares = [1 - shares[0], shares[0]]
    if len(shares) != num_labels or not all(0 < share < 1 for share in shares) or abs(sum(shares) - 1) > 0.011:
        single = ", or the share of class 1 alone, such as 0.02" if num_labels == 2 else ""
        raise ValueError(
            f"The class prior {prior!r} is not usable. Give 'uniform', or {num_labels} shares above 0 that add up "
            f"to 1{single}."
        )
    return [share / sum(shares) for share in shares]


def prior_shift(class_prior: Prior, train_prior: Sequence[float] | None) -> list[float]:
    """log(new / train) for each label: what replacing the prior adds to the log-probabilities."""
    if train_prior is None:
        raise ValueError("A class prior needs the training data's class shares. Train with CausalTrainer first.")
    new_prior = prior_distribution(class_prior, len(train_prior))
    return [math.log(new / old) for new, old in zip(new_prior, train_prior, strict=True)]


def out_of_reach(config: Mapping[str, Any], class_prior: Prior | None, threshold: float | None = None) -> str | None:
    """A warning, if even the model's surest training sentence would miss class 1 under this prior and threshold."""
    class_prior = config.get("class_prior") if class_prior is None else class_prior
    if config.get("top_log_odds") is None or (class_prior is None and threshold is None):
        return None
    shift = [0.0, 0.0] if class_prior is None else prior_shift(class_prior, config["train_prior"])
    log_odds = config["top_log_odds"] / config["temperature"] + shift[1] - shift[0]
    highest, needed = (1 + math.tanh(log_odds / 2)) / 2, 0.5 if threshold is None else threshold
    if highest >= needed:
        return None
    return (
        f"This model will find next to nothing: {'' if class_prior is None else 'under this class prior '}its surest "
        f"training sentences get a probability of {highest:.3f}, and the threshold is {needed:g}. Lower the "
        "threshold, raise the prior, or train for longer."
    )
