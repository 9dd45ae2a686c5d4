"""Starting jobs from a process that has the libraries loaded already.

Most jobs take less time than importing scikit-learn does. So a local run on Linux starts one
process that imports the libraries, and each job's command asks it to fork and do the work. The
fork writes to the command's log, passes its exit status to the command, and dies if the command is
killed. Without such a server, as on a cluster or after it has died, the command does the work
itself.
"""

import json
import os
import socket
import sys
from contextlib import suppress

# A threaded BLAS sums in an order that depends on its threads, and so would the results.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

SOCKET_VARIABLE = "ORDLAB_LAUNCHER"

# A fork sends this before it does any work, and its exit status afterwards.
STARTED = b"+"


def run_in_server(arguments: list[str]) -> int | None:
    """Run the job in a fork of the server. Return its exit status, or None if it did not run."""
    address = os.environ.get(SOCKET_VARIABLE)
    if not address or _uses_external_estimator(arguments):
        return None
    with socket.socket(socket.AF_UNIX) as connection:
        if not _start_job(connection, address, arguments):
            return None
        with suppress(ConnectionError):
            if status := connection.recv(1):
                return status[0]
    print("error: the job was killed, perhaps for lack of memory.", file=sys.stderr)
    return 1


def _start_job(connection: socket.socket, address: str, arguments: list[str]) -> bool:
    """Whether a fork has taken the job. None has if the server died while the job was queued."""
    request = {"arguments": arguments, "folder": os.getcwd(), "environment": dict(os.environ)}  # noqa: PTH109
    try:
        connection.connect(address)
        socket.send_fds(connection, [b"\n"], [sys.stdout.fileno(), sys.stderr.fileno()])
        connection.sendall(json.dumps(request).encode() + b"\n")
        return connection.recv(1) == STARTED
    except OSError:
        return False


def _uses_external_estimator(arguments: list[str]) -> bool:
    """Third-party libraries may not survive a fork, or may need to be imported first.

    A method's command needs a job that can end it, which a fork that is told to die cannot.
    """
    spec = json.loads(arguments[arguments.index("--spec") + 1]) if "--spec" in arguments else {}
    return "recipe" in spec and not spec["recipe"].get("estimator", "").startswith("ordlab.")
