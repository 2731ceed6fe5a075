"""Finding what sentences ask for."""

import os
from collections.abc import Sequence
from functools import cached_property

from ..errors import InputError
from ..inference.checkpoint import Checkpoint
from ..inference.decision import Decision
from ..inference.engines.base import Engine
from ..inference.engines.choice import behind_student, open_engine
from ..inference.reading import Reading, reader_fingerprint
from ..model.asks import Ask


class WishReader:
    """A checkpoint with an ask head, run by the same engines as a detector, behind its student if it has one."""

    def __init__(self, model: str | os.PathLike[str] | None, engine: str = "auto", student: bool = True) -> None:
        self.checkpoint = checkpoint = Checkpoint.open(model).alone("a wish reader")
        if not checkpoint.config.get("ask_head"):
            raise InputError(f"{model} does not mark wanted things. Name a model that was trained with an ask head.")
        self._engine_name, self._has_student = engine, student and checkpoint.has_student
        self.fingerprint = reader_fingerprint(checkpoint, self._has_student)
        if self._has_student:
            checkpoint.student()  # It is downloaded before the work starts.

    @cached_property
    def _engine(self) -> Engine:
        encoder = open_engine(self.checkpoint, self._engine_name, None)
        return behind_student(encoder, self.checkpoint, for_labels=False) if self._has_student else encoder

    def __call__(self, sentences: Sequence[str]) -> list[list[Ask]]:
        return Reading.of(sentences, self._engine, Decision(), self.checkpoint.config["max_input_length"]).asks()
