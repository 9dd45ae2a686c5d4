import os
import subprocess
import sys

import pytest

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
