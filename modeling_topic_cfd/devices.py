"""Finding a GPU that works."""

import logging
import os

import torch

from .errors import first_line

logger = logging.getLogger(__name__)


def try_out(device: torch.device) -> None:
    """Raises if torch can't compute there. Allocating is no test: it works on a GPU for which torch has no kernels."""
    (torch.ones(1, device=device) + 1).cpu()


def usable_accelerator() -> torch.device | None:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if accelerator is None:
        return None
    # Each process of a launcher tries its own GPU, so that they don't all take memory on the first.
    index = max(0, int(os.environ.get("LOCAL_RANK", "0"))) % torch.accelerator.device_count()
    try:
        try_out(torch.device(accelerator.type, index))
    except RuntimeError as error:
        logger.warning(f"Using the CPU, because this build of torch cannot use the GPU: {first_line(error)}.")
        return None
    return accelerator
