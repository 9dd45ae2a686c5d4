"""A job that is forked behaves as one that runs by itself."""

import os
import select
import socket
import subprocess
import sys
import threading

import psutil
import pytest

from ordlab.pipeline.launcher import SOCKET_VARIABLE, run_in_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked on Linux only")

HOST = f"""
import os
from ordlab.pipeline import launch_server
launch_server.start()
print(os.environ["{SOCKET_VARIABLE}"], flush=True)
input()
"""


@pytest.mark.slow
def test_a_fork_reports_to_its_command_and_dies_with_it(tmp_path):
    def start(raw):
        command = [sys.executable, "-m", "ordlab.pipeline.steps", "mirror", "--raw", raw]
        environment = os.environ | {SOCKET_VARIABLE: address}
        return subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes)

    def start_and_find_the_fork():
        command = start("endless")
        command.stdout.readline()
        (fork,) = [job for job in server.children() if job.status() != psutil.STATUS_ZOMBIE]
        return command, fork

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    os.mkfifo(tmp_path / "endless")  # reading it never ends
    with subprocess.Popen([sys.executable, "-c", HOST], stdin=subprocess.PIPE, **pipes) as host:
        address = host.stdout.readline().strip()
        (server,) = psutil.Process(host.pid).children()

        command, fork = start_and_find_the_fork()
        fork.kill()
        assert "the job was killed" in command.communicate()[1]
        assert command.returncode == 1

        command, fork = start_and_find_the_fork()
        command.kill()
        command.communicate(timeout=60)  # the fork holds these pipes open as long as it lives

        command = start("absent.npz")
        assert "absent.npz is damaged" in command.communicate()[1]
        assert command.returncode == 1

        host.kill()
        host.communicate(timeout=60)  # and so does the server
    assert not os.path.exists(address)  # noqa: PTH110


def test_a_queued_job_runs_alone_if_the_server_dies(tmp_path, monkeypatch):
    def die_once_a_job_is_queued():
        select.select([listener], [], [], 60)
        listener.close()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(SOCKET_VARIABLE, "jobs")
    listener = socket.socket(socket.AF_UNIX)
    listener.bind("jobs")
    listener.listen()
    threading.Thread(target=die_once_a_job_is_queued).start()
    assert run_in_server(["mirror"]) is None
