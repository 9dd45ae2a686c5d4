"""The names that load lazily are still known to editors and type checkers."""

import ast
from pathlib import Path

import pytest

import ordlab


def test_the_stub_names_each_estimator_at_its_home():
    stub = ast.parse(Path(ordlab.__file__).with_suffix(".pyi").read_text())
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom) and node.module]
    homes = {alias.asname: f"ordlab.{node.module}" for node in imports for alias in node.names}
    assert "OGMLVQ" in homes
    assert homes == {name: getattr(ordlab, name).__module__ for name in homes}
    # With a __getattr__ in the stub, a type checker would pass any name at all.
    assert not any(isinstance(node, ast.FunctionDef) for node in stub.body)


def test_a_misspelt_name_is_an_import_error():
    with pytest.raises(ImportError):
        from ordlab import OGMLQV  # noqa: F401
