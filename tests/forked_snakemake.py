"""Runs Snakemake in a fork of the test process, which saves several seconds of imports each time.

The rules, the scheduler and the jobs are the real ones. All runs share one launch server.
"""

import multiprocessing
import os
import sys
from functools import cache
from importlib import import_module

from ordlab.catalogue.validation import load_config
from ordlab.pipeline import launch_server
from ordlab.pipeline.launcher import SOCKET_VARIABLE
from ordlab.pipeline.plan.index import Plan


class ForkedSnakemake:
    """Has the parts of `subprocess.Popen` that the tests use."""

    def __init__(self, arguments, folder, environment, preexec_fn=None):
        _preload()
        if "--dry-run" not in arguments:
            environment = environment | {SOCKET_VARIABLE: _shared_server()}
        reader, writer = os.pipe()
        self._process = multiprocessing.get_context("fork").Process(
            target=_run, args=(arguments, folder, environment, preexec_fn, writer)
        )
        self._process.start()
        os.close(writer)
        self.stdout = os.fdopen(reader)
        self.pid, self.terminate = self._process.pid, self._process.terminate

    def communicate(self):
        with self.stdout:
            output = self.stdout.read()
        self._process.join()
        self.returncode = self._process.exitcode
        return output, None


@cache
def _preload():
    """Import Snakemake and hash ordlab's code here, so that every fork inherits both."""
    import_module("snakemake.cli").get_argument_parser()
    import_module("smart_open")
    Plan(load_config({})).studies["quick"].is_current()


@cache
def _shared_server():
    launch_server.start()
    return os.environ.pop(SOCKET_VARIABLE, "")


def _run(arguments, folder, environment, preexec_fn, output):
    if preexec_fn:
        preexec_fn()
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.stdout = sys.stderr = os.fdopen(1, "w", buffering=1)
    import_module("snakemake.shell").STDOUT = None  # it holds pytest's stream
    os.chdir(folder)
    os.environ.update(environment)
    if "PYTHONPATH" in environment:  # which may hold other code, or another copy of ordlab
        sys.path[:0] = environment["PYTHONPATH"].split(os.pathsep)
        for name in [name for name in sys.modules if name.partition(".")[0] == "ordlab"]:
            del sys.modules[name]
    import_module("ordlab.pipeline.launch_server").start = lambda: None
    sys.argv = ["snakemake", *arguments]
    import_module("snakemake.cli").main()
