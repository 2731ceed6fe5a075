"""Probability averaging within groups of models, and hard voting between the groups."""

from collections.abc import Callable, Sequence

import numpy as np


def vote(groups: Sequence[Sequence[np.ndarray]], choose: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Each group averages its members' probabilities, and votes for the label that `choose` gives for that.

    The result is the mean probability of the groups that voted for a leading label. So `choose` gives the majority's
    label for it, and a tie is decided by the mean probability.
    """
    voters = np.stack([np.mean(members, axis=0) for members in groups])
    votes = np.stack([choose(voter) for voter in voters])
    support = (votes[:, None] == votes[None]).sum(axis=1)
    leading = (support == support.max(axis=0))[:, :, None]
    return (voters * leading).sum(axis=0) / leading.sum(axis=0)
