import errno
from unittest.mock import Mock

import pytest

from ordlab.pipeline.plan.folder import acquire_lock


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_without_locks_a_run_warns_and_no_killed_run_stops_it(tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("fcntl.flock", Mock(side_effect=OSError(code, "No locks")))
    messages = []
    locks = [acquire_lock(messages.append) for _ in range(2)]  # the first is never released
    assert not any(lock.is_locked for lock in locks)
    assert [f"cannot lock {tmp_path}/results/.lock" in text for text in messages] == [True, True]


def test_a_second_run_names_the_lock_and_waits_for_it(tmp_path, monkeypatch):
    def end_the_first_run(message):
        assert "results/.lock" in message
        first.release()

    monkeypatch.chdir(tmp_path)
    first = acquire_lock(pytest.fail)
    assert acquire_lock(end_the_first_run).is_locked
    assert not first.is_locked
