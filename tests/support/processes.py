"""Running Python in other processes."""

import os
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

TESTS = Path(__file__).parents[1]
# Arrow tries to import pandas, and its compiled code would take a None in `sys.modules` for the module.
_WITHOUT_PANDAS = """
class NoPandas:
    def find_spec(name, *_):
        if name == "pandas":
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, NoPandas)
"""


def run(command, cwd=None, status=0, **environment):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env={**os.environ, **environment}, capture_output=True, text=True, timeout=400
    )
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def python_without(modules, code, *arguments, **options):
    """Run `code` in a process where importing these modules fails, and give its last line of output."""
    blocked = "import sys\n" + "".join(f"sys.modules[{name!r}] = None\n" for name in modules if name != "pandas")
    if "pandas" in modules:
        blocked += _WITHOUT_PANDAS
    return run([sys.executable, "-c", blocked + textwrap.dedent(code), *arguments], **options).stdout.splitlines()[-1]


def launch_two(script, *arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", 2]
    launcher += ["--num_machines", 1, "--main_process_ip", "127.0.0.1", "--main_process_port", port]
    path = os.pathsep.join(map(str, [TESTS, TESTS.parent]))
    interface = "lo0" if sys.platform == "darwin" else "lo"
    return run([*launcher, script, *arguments], GLOO_SOCKET_IFNAME=interface, OMP_NUM_THREADS="1", PYTHONPATH=path)
