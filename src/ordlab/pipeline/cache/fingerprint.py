"""A digest of the code that a step runs, which ignores comments, docstrings and formatting."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata, util
from importlib.machinery import ModuleSpec, PathFinder, all_suffixes
from pathlib import Path
from typing import Any

import ordlab
from ordlab.core.files import sha256
from ordlab.errors import InputError
from ordlab.moved import present_path


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def is_ours(name: str) -> bool:
    return name.partition(".")[0] == "ordlab"


@cache
def defining_module(import_path: str) -> str:
    """The module that defines a class, with ordlab's lazy imports resolved."""
    module, _, name = import_path.rpartition(".")
    return _lazy_names().get(name, module) if module == "ordlab" else present_path(module)


@cache
def _lazy_names() -> dict[str, str]:
    stub = ast.parse(Path(ordlab.__file__).with_suffix(".pyi").read_bytes())
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    return {alias.name: f"ordlab.{node.module}" for node in imports for alias in node.names}


def code_digest(modules: Iterable[str]) -> str:
    return digest({module: _analyse(module)[0] for module in modules})


def with_imports(modules: Iterable[str], without: Iterable[str] = ()) -> list[str]:
    """`modules` and all that they import, recursively, from ordlab or the user's own code."""
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found and module not in without:
            found.add(module)
            waiting.extend(_analyse(module)[1])
    return sorted(found)


@cache
def file_digest(path: Path) -> str:
    """The digest of a module's file. An installed file is hashed as it is, without parsing."""
    if path.suffix == ".py" and not _is_installed(path):
        return digest(_tree_as_lists(_parse(path)))
    return sha256(path)


@cache
def locate(module: str) -> Path | None:
    """The file of a module, found without importing it."""
    top, *rest = module.split(".")
    spec = _find(top)
    if spec is None or spec.origin in ("built-in", "frozen"):
        return None
    if spec.submodule_search_locations is None:
        return None if rest or not spec.origin else Path(spec.origin)
    for folder in spec.submodule_search_locations:
        path = Path(folder, *rest)
        for stem in (path / "__init__", *([path] if rest else [])):
            files = (stem.with_name(stem.name + suffix) for suffix in all_suffixes())
            if found := next(filter(Path.is_file, files), None):
                return found
    return None


@cache
def _find(top: str) -> ModuleSpec | None:
    try:
        spec = util.find_spec(top)
    except ValueError:  # a module that was made at run time, as __main__ is
        return None
    # Jobs start with `python -m`, so they also look in the working folder.
    return spec or (None if sys.flags.safe_path else PathFinder.find_spec(top, [str(Path.cwd())]))


@cache
def _analyse(module: str) -> tuple[str, list[str]]:
    """A module's digest, and what importing it loads: its imports and the packages above it."""
    path = _source(module)
    if path is None:
        return _installed_digest(module), []
    tree = _parse(path)
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    parents = {module.rsplit(".", levels)[0] for levels in range(1, module.count(".") + 1)}
    # ordlab's own __init__ holds only its version and its lazy imports.
    names = {*_imported(tree, package), *parents} - {"ordlab"}
    return digest(_tree_as_lists(tree)), sorted(filter(_source, names))


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), str(path))
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None


def _imported(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{base}.{alias.name}"  # it may be a module
                yield defining_module(f"{base}.{alias.name}")
        elif not isinstance(node, ast.expr):
            yield from _imported(node, package)


def _tree_as_lists(node: Any) -> Any:
    """Unlike `ast.dump`, this form of a syntax tree is the same in every Python version."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, list):
        return [_tree_as_lists(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return node
    fields = [[name, _tree_as_lists(value)] for name, value in ast.iter_fields(node) if value]
    return [type(node).__name__, fields]


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _source(module: str) -> Path | None:
    """The source of a module of ordlab or of the user's own."""
    path = None if module.partition(".")[0] in sys.stdlib_module_names else locate(module)
    if path is None or path.suffix != ".py":
        return None
    return path if is_ours(module) or not _is_installed(path) else None


def _is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _installed_digest(module: str) -> str:
    """The checksums that the installer recorded, since a package can change under one version."""
    top = module.partition(".")[0]
    if top == "ordlab" or _find(top) is None:
        raise InputError(f"There is no module {module!r}. Install it, or add it to PYTHONPATH.")
    found = [metadata.distribution(name) for name in distributions_of(module)]
    files = {
        (str(file), file.hash.value)
        for distribution in found
        for file in distribution.files or []
        if file.hash and file.parts[0].partition(".")[0] == top
    }
    return digest([sorted({distribution.version for distribution in found}), sorted(files)])


def distributions_of(module: str) -> list[str]:
    return _distributions().get(module.partition(".")[0], [])


_distributions = cache(metadata.packages_distributions)
