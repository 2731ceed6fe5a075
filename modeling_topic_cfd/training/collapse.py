"""Noticing that a model gives every sentence the same class."""

import logging
from collections.abc import Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from sklearn.metrics import matthews_corrcoef
from transformers import PreTrainedTokenizerBase, TrainerCallback, TrainerState

from .arguments import CausalTrainingArguments
from .optimization import encoder_learning_rate
from .reach import Inputs, own_logits

logger = logging.getLogger(__name__)

# Between checks. A shorter run has had no time to learn, and is only warned of.
_STEPS = 50
# After the warm-up. Where a class is rare, XLM-R can give the other one alone for 200 steps, and then learn.
_STEPS_TO_LEARN = 500
_SAMPLE_SIZE = 128
_MCC_OF_HAVING_LEARNED = 0.4


class CollapseWatch(TrainerCallback):
    """Classifies a sample of the training sentences, of each class in turn, and warns if all get one class.

    It stops no run, because some recover. It draws no random number, and a model that works costs it one batch.
    """

    def __init__(
        self, model: Any, examples: Mapping[int, Sequence[Inputs]], tokenizer: PreTrainedTokenizerBase
    ) -> None:
        self.model, self.tokenizer = model, tokenizer
        turns = zip_longest(*([(label, row) for row in rows] for label, rows in examples.items()))
        self.labels, self.rows = zip(*islice(filter(None, chain(*turns)), _SAMPLE_SIZE), strict=True)
        self.has_learned = False
        self.alarm: str | None = None  # while the model gives one class

    def on_step_end(self, args: Any, state: TrainerState, *more: Any, **kwargs: Any) -> None:
        if state.global_step % _STEPS == 0:
            self._check(args, state)

    def on_epoch_end(self, args: Any, state: TrainerState, *more: Any, **kwargs: Any) -> None:
        """Every run ends here too, before the best checkpoint is loaded."""
        if state.global_step > _STEPS and state.global_step % _STEPS:
            self._check(args, state)

    def verdict(self, args: CausalTrainingArguments, state: TrainerState) -> str | None:
        """Once the run has ended: how it collapsed, if it did."""
        finding = self._finding(self._predictions())
        if state.global_step < _STEPS:
            if finding:
                logger.warning(f"The model is of no use yet: it {finding}. This run was very short, so train longer.")
            return None
        if finding:
            return f"Training collapsed: the model {finding}. {self._advice(args)}"
        if self.alarm and args.load_best_model_at_end and state.best_model_checkpoint:
            kept = f"The model that is kept is the best one before that, of step {state.best_global_step:,}."
            return f"{self.alarm} {kept} {self._advice(args)}"
        return None

    def _check(self, args: CausalTrainingArguments, state: TrainerState) -> None:
        step = state.global_step
        is_overdue = step >= min(state.max_steps / 2, args.get_warmup_steps(state.max_steps) + _STEPS_TO_LEARN)
        is_due = self.has_learned or is_overdue
        predicted = self._predictions(batches=None if is_due else 1)
        if not (finding := self._finding(predicted)):
            self.has_learned |= matthews_corrcoef(self.labels[: len(predicted)], predicted) >= _MCC_OF_HAVING_LEARNED
            if self.alarm:
                logger.warning(f"At step {step:,} the model has recovered, and gives more than one class.")
            self.alarm = None
        elif is_due and not self.alarm:
            what = "has collapsed" if self.has_learned else "may have collapsed"
            self.alarm = f"Training {what}: at step {step:,} the model {finding}."
            logger.warning(f"{self.alarm} The run goes on, in case it recovers. {self._advice(args)}")

    def _predictions(self, batches: int | None = None) -> list[int]:
        """Up to the batch in which a second class occurs."""
        predicted: list[int] = []
        for logits in islice(own_logits(self.model, self.rows, self.tokenizer), batches):
            predicted += logits.argmax(-1).tolist()
            if len(set(predicted)) > 1:
                break
        return predicted

    def _finding(self, predicted: list[int]) -> str | None:
        if len(set(predicted)) > 1:
            return None
        name = self.model.config.id2label[predicted[0]]
        return f"gives {name!r} to all of {len(predicted)} training sentences, whatever their label"

    def _advice(self, args: CausalTrainingArguments) -> str:
        lower = f"Try a learning_rate below {encoder_learning_rate(args, self.model.config.hidden_size):.2g}"
        return (
            f"{lower}." if self.has_learned else f"{lower}, or for a rare class more epochs or reference_prior uniform."
        )
