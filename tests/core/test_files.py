"""Whatever goes wrong, an output is the old one or the new one, and nothing else is left."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from full_disk import contents, room_for

from ordlab.baseline import MedianGrade
from ordlab.cli.outputs import check_output_folder
from ordlab.core.files import atomic
from ordlab.model import save
from ordlab.pipeline.cache import store
from ordlab.report.engine.folder import is_whole, replace_file, replace_report, stamp_of_file

NOISE = np.random.default_rng(0).random(500)
OLD = {"a.csv": b"a,b\n1,2\n", "plots/b.md": b"old", "gone.md": b"old"}
NEW = {"a.csv": b"a,b\n3,4\n", "plots/b.md": b"new", "more/c.md": b"new" * 1000}


def write(path, text):
    with atomic(path) as partial:
        partial.write_text(text)


@pytest.fixture
def stamp(tmp_path):
    """That of a report which lies beside a file of the user's."""
    replace_report(tmp_path / ".ordlab-odds", OLD)
    (tmp_path / "plots" / "mine.txt").write_text("mine")
    return tmp_path / ".ordlab-odds"


@pytest.mark.parametrize(
    "replace",
    [
        lambda stamp: replace_report(stamp, NEW),
        lambda stamp: replace_report(stamp.parent / "new" / stamp.name, NEW),
        lambda stamp: replace_file(stamp_of_file(stamp.parent, "a.csv", "1"), "a.csv", bytes(999)),
        lambda stamp: store.write(stamp.with_name("a.csv"), {"values": NOISE}),
        lambda stamp: save(MedianGrade().fit([[0], [1]], [1, 2]), stamp.with_name("a.csv")),
    ],
    ids=["report", "first-report", "figure", "artefact", "model"],
)
def test_a_full_disk_changes_nothing(stamp, replace):
    before = contents(stamp.parent)
    with pytest.raises(OSError, match="Nothing was written or replaced"), room_for(200):
        replace(stamp)
    assert contents(stamp.parent) == before


def test_a_report_keeps_modes_links_and_other_files(stamp, tmp_path, tmp_path_factory):
    (tmp_path / "a.csv").chmod(0o600)
    linked = (tmp_path / "plots/b.md").rename(tmp_path_factory.mktemp("thesis") / "b.md")
    (tmp_path / "plots/b.md").symlink_to(linked)
    replace_report(stamp, NEW)
    files = {str(p.relative_to(tmp_path)): text for p, text in contents(tmp_path).items() if text}
    assert files == NEW | {"plots/mine.txt": b"mine", stamp.name: "\n".join(NEW).encode()}
    assert stat.S_IMODE((tmp_path / "a.csv").stat().st_mode) == 0o600
    assert linked.read_bytes() == b"new"


def test_a_swap_is_undone_if_any_rename_fails_and_known_if_it_is_cut_short(stamp, monkeypatch):
    def files():
        return {path: text for path, text in contents(stamp.parent).items() if text}

    def rename(source, target):
        # As a power cut would leave it: a rerun is allowed, and no stamp vouches for a mix.
        check_output_folder(stamp.parent, "odds", ["a.csv", "gone.md", "plots", "more"])
        if is_whole(stamp):
            assert {stamp.with_name("a.csv").read_bytes(), stamp.read_bytes()} in (
                {report["a.csv"], "\n".join(report).encode()} for report in (OLD, NEW)
            )
        renames.append(target)
        if len(renames) == failing:
            raise PermissionError("Another program has the file open.")
        real_rename(source, target)

    before, real_rename = files(), os.replace
    monkeypatch.setattr(os, "replace", rename)
    for failing in range(1, 11):  # noqa: B007
        renames = []
        with pytest.raises(PermissionError):
            replace_report(stamp, NEW)
        assert files() == before


def test_ctrl_c_waits_for_the_swap(stamp, monkeypatch):
    def rename(source, target):
        signal.raise_signal(signal.SIGINT)
        real_rename(source, target)

    real_rename = os.replace
    monkeypatch.setattr(os, "replace", rename)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        replace_report(stamp, NEW)
    signal.signal(signal.SIGINT, previous)
    assert {name: (stamp.parent / name).read_bytes() for name in NEW} == NEW


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_file_keeps_its_mode_and_its_link_and_is_private_meanwhile(tmp_path, mode):
    write(real := tmp_path / "store" / "real.csv", "old")
    real.chmod(mode)
    os.utime(real, (0, 0))
    (link := tmp_path / "link.csv").symlink_to("store/real.csv")
    with atomic(link) as partial:
        partial.write_text("new")
        assert stat.S_IMODE(partial.parent.stat().st_mode) == 0o700
    assert link.readlink() == Path("store/real.csv")
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new", mode)
    assert real.stat().st_mtime > 0


def test_only_a_regular_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("pipe")
    with pytest.raises(OSError, match="no regular file"):
        write(tmp_path / "link", "new")
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("name", ["old.csv", "new/new.csv"])
def test_a_signal_ends_the_process_and_leaves_nothing(tmp_path, number, name):
    script = f"""
import pathlib, signal
from ordlab.core.files import atomic, scratch_folder
signal.signal({number}, signal.SIG_DFL)
with scratch_folder(pathlib.Path()), atomic(pathlib.Path("{name}")) as partial:
    partial.write_text("half")
    signal.raise_signal({number})
"""
    write(tmp_path / "old.csv", "old")
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -number
    assert contents(tmp_path) == {tmp_path / "old.csv": b"old"}
