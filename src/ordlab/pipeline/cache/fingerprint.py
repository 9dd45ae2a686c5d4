"""A digest of the code that a step runs, blind to comments, docstrings and layout."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

import ordlab
from ordlab.errors import InputError
from ordlab.moved import present_path


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def home_of(import_path: str) -> str:
    """The module that defines a class, looking through ordlab's lazy names."""
    module, _, name = import_path.rpartition(".")
    return _lazy_names().get(name, module) if module == "ordlab" else present_path(module)


@cache
def _lazy_names() -> dict[str, str]:
    stub = ast.parse(Path(ordlab.__file__).with_suffix(".pyi").read_bytes())
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    return {alias.name: f"ordlab.{node.module}" for node in imports for alias in node.names}


def code_digest(modules: Iterable[str]) -> str:
    return digest({module: _parse(module)[0] for module in modules})


def with_imports(modules: Iterable[str], without: Iterable[str] = ()) -> list[str]:
    """`modules` and all that they import, in turn, from ordlab or the user's own code."""
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found and module not in without:
            found.add(module)
            waiting.extend(_parse(module)[1])
    return sorted(found)


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    """A module's digest and imports. For an installed library, its version stands in."""
    path = _source(module)
    if path is None:
        return _installed_version(module), []
    try:
        tree = ast.parse(path.read_bytes(), str(path))
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    imports = {name for name in _imported(tree, package) if name != "ordlab" and _source(name)}
    return digest(_outline(tree)), sorted(imports)


def _imported(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{base}.{alias.name}"  # it may be a module
                yield home_of(f"{base}.{alias.name}")


def _outline(node: Any) -> Any:
    """The syntax tree as lists. Unlike `ast.dump` it is the same in every Python version."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, list):
        return [_outline(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return node
    fields = [[name, _outline(value)] for name, value in ast.iter_fields(node) if value]
    return [type(node).__name__, fields]


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@cache
def _source(module: str) -> Path | None:
    """The file of a module of ordlab or of the user's own, found without importing it."""
    top, *rest = module.split(".")
    spec = util.find_spec(top) if top != "__main__" else None
    if spec is None or spec.origin in ("built-in", "frozen"):
        return None
    path = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
    is_library = {"site-packages", "dist-packages"} & set(
        path.parts
    ) or top in sys.stdlib_module_names
    if is_library and top != "ordlab":
        return None
    if path.is_file():
        return path if path.suffix == ".py" and not rest else None
    path = path.joinpath(*rest)
    candidates = (path / "__init__.py", path.with_suffix(".py"))
    return next((file for file in candidates if file.is_file()), None)


def _installed_version(module: str) -> str:
    top = module.partition(".")[0]
    if top == "ordlab" or util.find_spec(top) is None:
        raise InputError(f"There is no module {module!r}. Install it, or add it to PYTHONPATH.")
    distributions = metadata.packages_distributions().get(top, [])
    return " ".join(sorted({metadata.version(name) for name in distributions}))
