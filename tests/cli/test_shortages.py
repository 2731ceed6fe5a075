import errno

import pytest
import torch

from modeling_topic_cfd.cli.console import run_command
from modeling_topic_cfd.errors import InputError


def failing(error, cause=None):
    def command():
        raise error from cause

    return command


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (lambda: bytearray(2**62), "Memory ran out"),
        (lambda: torch.empty(2**58), "Memory ran out"),
        (failing(ImportError("libtorch_cpu.so: failed to map segment from shared object")), "Memory ran out"),
        (failing(InputError("The model is damaged."), RuntimeError("std::bad_alloc")), "Memory ran out"),
        (failing(torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB")), "GPU memory ran out"),
        (failing(OSError(errno.ENOSPC, "No space left on device")), "the temporary folder (TMPDIR)"),
        (failing(Exception("Error while serializing: No space left on device (os error 28)")), "A disk is full"),
        (failing(InputError("The column 'out of memory' is empty.")), "is empty"),
    ],
)
def test_a_shortage_gives_one_line(command, message, capsys):
    assert run_command(command) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_fault_of_the_program_keeps_its_traceback():
    with pytest.raises(KeyError):
        run_command(failing(KeyError("row")))
