"""What decides how fast an engine runs here: the processor, and how much of it this process may use."""

import os
import platform
import re
from pathlib import Path

from threadpoolctl import ThreadpoolController

_CPU_INFO = Path("/proc/cpuinfo")
# On x86 and on ARM. The other lines, such as the clock rate, change from one moment to the next.
_MAKE_AND_INSTRUCTIONS = re.compile(r"^(?:model name|flags|CPU part|Features)\s*:.*", re.MULTILINE)


def usable_threads() -> int:
    """OMP_NUM_THREADS, or else the cores that CPU affinity and a container's limit leave."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    from joblib import cpu_count

    return cpu_count(only_physical_cores=True)


def limit_thread_pools() -> None:
    """NumPy's BLAS and the tokenizers size their pools themselves. One that is within the limit stays as it is."""
    threads = usable_threads()
    for blas in ThreadpoolController().select(user_api="blas").lib_controllers:
        if blas.num_threads > threads:
            blas.set_num_threads(threads)
    if threads < (os.cpu_count() or 1):
        os.environ.setdefault("RAYON_NUM_THREADS", str(threads))  # read when the first batch is tokenized


def processor() -> str:
    """Without the host's name, so that a new container on the same hardware is the same machine."""
    details = _MAKE_AND_INSTRUCTIONS.findall(_CPU_INFO.read_text()) if _CPU_INFO.exists() else [platform.processor()]
    return "\n".join([platform.machine(), *sorted(set(details))])
