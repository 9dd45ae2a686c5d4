import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordlab.core.files import atomic
from ordlab.pipeline.cache import store
from ordlab.pipeline.cache.layout import block_path, cover


def test_nested_arrays_and_values_come_back(tmp_path):
    store.write(tmp_path / "a.npz", {"deep": [{"m": np.eye(2)}], "n": np.int64(3), "t": "é"})
    found = store.read(tmp_path / "a.npz")
    np.testing.assert_array_equal(found.pop("deep")[0]["m"], np.eye(2))
    assert found == {"n": 3, "t": "é"}


def test_a_file_cut_at_any_point_is_refused(tmp_path):
    path = tmp_path / "a.npz"
    store.write(path, {"values": np.arange(20)})
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(store.DamagedArtefactError):
            store.read(path)


def test_another_format_is_refused(tmp_path, monkeypatch):
    store.write(tmp_path / "a.npz", {})
    monkeypatch.setattr(store, "FORMAT", store.FORMAT + 1)
    with pytest.raises(store.DamagedArtefactError):
        store.read(tmp_path / "a.npz")


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    def write_half():
        with atomic(tmp_path / "a") as partial:
            partial.write_text("ne")
            raise OSError("disk full")

    (tmp_path / "a").write_text("old")
    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 5)), max_size=4), st.integers(1, 6))
def test_blocks_fill_only_the_gaps(tmp_path_factory, finished, block_size):
    folder = tmp_path_factory.mktemp("blocks")

    def finish(block):
        store.write_block(block_path(folder, block), [{"split": split} for split in block])

    finished = [range(start, start + length) for start, length in finished]
    for block in finished:
        finish(block)
    new = [block for block in cover(folder, range(12), block_size) if block not in finished]
    assert [split for block in new for split in block] == sorted(
        set(range(12)).difference(*finished)
    )
    assert all(len(block) <= block_size for block in new)
    for block in new:
        finish(block)
    files = [block_path(folder, block) for block in cover(folder, range(12), block_size)]
    assert [record["split"] for record in store.read_blocks(files, range(12))] == list(range(12))
