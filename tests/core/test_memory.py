import resource

import pytest

from ordlab.core import memory

JOB = "slurm/uid_7/job_12"


@pytest.mark.parametrize(
    ("own", "files"),
    [
        (
            f"0::/{JOB}/step_0/task_0",
            {f"{JOB}/memory.max": 5000, f"{JOB}/step_0/task_0/memory.max": "max"},
        ),
        (
            f"5:cpu,cpuacct:/other\n4:memory:/{JOB}/step_0\n0::/",
            {
                "memory/memory.limit_in_bytes": 2**63 - 4096,
                "memory/other/memory.limit_in_bytes": 1,
                f"memory/{JOB}/memory.limit_in_bytes": 5000,
                f"memory/{JOB}/step_0/memory.limit_in_bytes": 8000,
            },
        ),
        ("0::/", {"memory.max": 5000}),
        ("4:memory:/docker/abc", {"memory/memory.limit_in_bytes": 5000}),
    ],
    ids=["job-v2", "job-v1", "container-v2", "container-v1"],
)
def test_the_limit_is_the_lowest_above_this_process(tmp_path, monkeypatch, own, files):
    for name, text in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    assert memory.memory_limit() == 5000


def test_a_limit_on_virtual_memory_counts(monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda _: (5000, resource.RLIM_INFINITY))
    assert memory.memory_limit() == 5000
