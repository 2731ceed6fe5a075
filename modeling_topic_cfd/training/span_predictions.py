"""What the trainer predicts with a model that has a span head."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin


class LogitsAndSpans(NDArrayOperatorsMixin, tuple[Any, ...]):
    """The tuple `(logits, span_logits)`, which stands for the logits wherever an array is expected.

    So `np.argmax(predictions, axis=-1)` and `predictions[:, 1]` work, as a tutorial's `compute_metrics` assumes, and
    so do `predictions[0]` and unpacking.
    """

    @property
    def logits(self) -> Any:
        return self[0]

    @property
    def span_logits(self) -> Any:
        return self[1]

    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(index) if isinstance(index, int | slice) else self.logits[index]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.logits, name)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.logits, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any) -> Any:
        return getattr(ufunc, method)(*map(self._plain, inputs), **options)

    @classmethod
    def __torch_function__(cls, function: Callable[..., Any], _: Any, args: Any = (), kwargs: Any = None) -> Any:
        return function(*map(cls._plain, args), **kwargs or {})

    @classmethod
    def _plain(cls, value: Any) -> Any:
        return value.logits if isinstance(value, cls) else value


def logits_of(predictions: Any) -> np.ndarray:
    return predictions[0] if isinstance(predictions, tuple) else predictions
