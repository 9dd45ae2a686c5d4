import os
import runpy
import subprocess
import sys

import numba
import pytest
from full_disk import room_for

from ordlab.core import jit

MODULE = """
from ordlab.core.jit import compiled

@compiled()
def double(value):
    return 2 * value
"""


@pytest.mark.slow
@pytest.mark.parametrize("home_is_writable", [True, False])
def test_a_read_only_install_compiles_and_caches_where_it_can(tmp_path, home_is_writable):
    # A file where a folder should be stops every user, root too, from writing there.
    (tmp_path / "loops.py").write_text(MODULE)
    (tmp_path / "__pycache__").touch()
    home = tmp_path / "home"
    home.mkdir() if home_is_writable else home.touch()
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-c", "import loops; print(loops.double(21))"]
    assert subprocess.check_output(command, cwd=tmp_path, env=environment, text=True) == "42\n"
    assert any(tmp_path.rglob("*.nbi")) == home_is_writable


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Gives `double` as a new process would import it."""

    def load(source=MODULE):
        (tmp_path / "loops.py").write_text(source)
        jit._folder_name.cache_clear()
        return runpy.run_path(str(tmp_path / "loops.py"), run_name=__name__)["double"]

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    return load


def test_a_full_cache_stops_nothing_and_leaves_no_older_code_in_use(load):
    assert load()(21) == 42
    changed = MODULE.replace("2 * value", "20 * value")
    double = load(changed)
    with room_for(2000):  # enough for numba's index, but not for the code
        assert double(21) == 420
    assert load(changed)(21) == 420


def test_each_processor_has_a_cache_folder_of_its_own(load, monkeypatch):
    first, again = load(), load()
    assert first(21) == again(21) == 42
    assert again.stats.cache_hits
    monkeypatch.setattr(jit, "get_host_cpu_name", lambda: "another")
    assert load().stats.cache_path != first.stats.cache_path
