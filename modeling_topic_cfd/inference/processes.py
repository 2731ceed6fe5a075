"""Sharing chunks between the processes of `accelerate launch`.

The first process alone reads and writes. So the rows and their order are those of a single process, a run can be
resumed with another number of processes, and machines need no common disk.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from ..errors import InputError, first_line
from .detector import Detector, Passage, Result

_SIZE_VARIABLES = ("WORLD_SIZE", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE")
# A process that dies is noticed at once. One that converts a model, or waits for a pipe, may take hours.
_PATIENCE = timedelta(days=7)
_STOP = "stop"

# Is given the engine and the screen to take where the command leaves the choice open.
OpenDetector = Callable[[str, bool | None], Detector]


class Processes:
    """One process, unless a launcher started several."""

    def __init__(self) -> None:
        self.count, self.index, self._local_index = 1, 0, 0
        self._busy: set[int] = set()
        if any(os.environ.get(name, "1") not in ("", "0", "1") for name in _SIZE_VARIABLES):
            from accelerate import PartialState

            # Only texts and results travel, so the CPU's backend serves GPUs too.
            self._state = state = PartialState(cpu=True, backend="gloo", timeout=_PATIENCE)
            self.count, self.index = state.num_processes, state.process_index
            self._local_index = state.local_process_index

    def device(self, asked: str | None, engine: str) -> str | None:
        """Each process on a machine takes a GPU of its own."""
        if self.count == 1 or engine not in ("auto", "torch"):
            return asked
        import torch

        from ..devices import usable_accelerator

        accelerator = usable_accelerator()
        if accelerator is None or asked not in (None, accelerator.type):
            return asked
        return f"{accelerator.type}:{self._local_index % torch.accelerator.device_count()}"

    @contextmanager
    def leading(self) -> Iterator[None]:
        """However the first process ends, the others don't wait for it."""
        try:
            yield
        finally:
            # One that is still working can't listen. It will find the connection closed.
            for other in set(range(1, self.count)) - self._busy:
                with suppress(InputError):
                    _send(_STOP, other)
            self._leave()

    def check_models(self, detector: Detector) -> None:
        """The others open their models only now, so that they take this engine and don't disturb its timing."""
        ours = detector.identity() if self.count > 1 else {}
        others = range(1, self.count)
        self._ask(dict.fromkeys(others, (detector.engine, detector.screen)))
        for other, theirs in zip(others, self._answers(others), strict=True):
            if isinstance(theirs, InputError):
                raise InputError(f"Process {other}: {theirs}")
            if differences := [name for name in ours if theirs[name] != ours[name]]:
                raise InputError(
                    f"Process {other} has a different {' and '.join(differences)} from the first. "
                    "Give every machine the same model, and the same --engine, --screen and --device."
                )

    def detect(self, detector: Detector, chunks: list[list[Passage]], split: bool) -> list[list[list[Result]]]:
        """Each process takes one of the chunks."""
        others = range(1, len(chunks))
        self._ask({other: (chunks[other], split) for other in others})
        return [detector.detect_documents(chunks[0], split), *self._answers(others)]

    def serve(self, open_detector: OpenDetector) -> None:
        """What every process but the first does. It follows the first one's choices."""
        if (choices := _receive(0)) != _STOP:
            introduction: Any
            try:
                detector = open_detector(*choices)
                introduction = detector.identity()
            except InputError as error:
                introduction = error  # the first process speaks for all
            _send(introduction, 0)
            while (request := _receive(0)) != _STOP:
                _send(detector.detect_documents(*request), 0)
        self._leave()

    def _ask(self, requests: dict[int, Any]) -> None:
        for other, request in requests.items():
            _send(request, other)
            self._busy.add(other)

    def _answers(self, others: range) -> list[Any]:
        answers = []
        for other in others:
            answers.append(_receive(other))
            self._busy.remove(other)
        return answers

    def _leave(self) -> None:
        if self.count > 1:
            self._state.destroy_process_group()


def _send(message: Any, process: int) -> None:
    from torch.distributed import send_object_list

    with _connection(process):
        send_object_list([message], process)


def _receive(process: int) -> Any:
    from torch.distributed import recv_object_list

    box = [None]
    with _connection(process):
        recv_object_list(box, process)
    return box[0]


@contextmanager
def _connection(process: int) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise InputError(
            f"Process {process} has stopped ({first_line(error)[:150]}). Run the same command again to carry on."
        ) from error
