"""The process that jobs are forked from. See `ordlab.pipeline.launcher`."""

import atexit
import gc
import json
import os
import select
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from ordlab.pipeline.launcher import ONE_THREAD, SOCKET_VARIABLE, STARTED

# Only libraries are preloaded. Each job imports ordlab afresh, as a new process would.
LIBRARIES = (
    *("pandas", "scipy.optimize", "scipy.stats", "sklearn.model_selection", "sklearn.cluster"),
    *("sklearn.ensemble", "sklearn.linear_model", "cvxpy", "jinja2", "pooch", "yaml"),
    *("matplotlib.figure", "matplotlib.backends.backend_agg", "matplotlib.backends.backend_pdf"),
)

MAX_JOBS = 4096  # Snakemake sets the real limit
SECONDS_TO_CLEAN_UP = 5


def start() -> None:
    """Serve the jobs that this process starts, until it ends."""
    if sys.platform != "linux":  # elsewhere a fork is not safe once these libraries are loaded
        return
    folder = tempfile.mkdtemp(prefix="ordlab-")  # which no other user can enter
    address = str(Path(folder, "jobs"))
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(address)
        except OSError:  # the path is too long, or its file system has no sockets
            Path(folder).rmdir()
            return
        listener.listen(MAX_JOBS)  # so jobs can queue while the libraries load
        server = subprocess.Popen(
            [sys.executable, "-m", __name__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | ONE_THREAD,
        )
    os.environ[SOCKET_VARIABLE] = address
    atexit.register(server.communicate)  # closes its input, and waits for it


class _Job(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        _, (output, errors), _, _ = socket.recv_fds(self.request, 1, 2)
        os.dup2(output, sys.stdout.fileno())
        os.dup2(errors, sys.stderr.fileno())
        request = json.loads(self.rfile.readline())
        os.chdir(request["folder"])
        os.environ.update(request["environment"])
        self.request.sendall(STARTED)
        threading.Thread(target=self._exit_when_client_dies, daemon=True).start()
        try:
            status = import_module("ordlab.pipeline.steps.command").main(request["arguments"])
        except (Exception, SystemExit):
            traceback.print_exc()
            status = 1
        sys.stdout.flush()
        sys.stderr.flush()
        self.request.sendall(bytes([status]))

    def _exit_when_client_dies(self) -> None:
        with suppress(ConnectionError):
            self.request.recv(1)
        os.kill(os.getpid(), signal.SIGTERM)  # so that a file being written is removed
        time.sleep(SECONDS_TO_CLEAN_UP)
        os._exit(1)


def _serve(descriptor: int) -> None:
    class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
        max_children = MAX_JOBS

    # Ctrl-C also reaches Snakemake and the jobs' commands, which handle it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    listener = socket.socket(fileno=descriptor)
    folder = Path(listener.getsockname()).parent
    try:
        _load_libraries()
        with Server("", _Job, bind_and_activate=False) as server:
            server.socket.close()
            server.socket = listener
            # Standard input closes when Snakemake ends, even if it is killed.
            while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
                server.handle_request()
                server.collect_children()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _load_libraries() -> None:
    gc.disable()
    for name in LIBRARIES:
        import_module(name)
    import_module("numba").njit(lambda: 0)()  # its first call loads the compiler
    gc.freeze()  # or garbage collection in each fork would copy the libraries' memory
    gc.enable()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
    os._exit(0)  # nothing is left to write, and unloading the libraries takes half a second
