"""The files that a method's entry names, whose contents are part of its cache key."""

import os
from pathlib import Path

from ordlab.catalogue.entries import Config, command_words
from ordlab.core.files import sha256
from ordlab.errors import InputError
from ordlab.pipeline.cache.fingerprint import digest


def is_environment_file(conda: str) -> bool:
    """Snakemake takes any other value for the name or the folder of an existing environment."""
    return conda.endswith((".yaml", ".yml"))


def dependencies(method: Config) -> dict[str, str]:
    """By path, the checksum of each `depends_on`, of the conda file and of a command's scripts."""
    paths = list(method.get("depends_on", []))
    if "command" in method:
        paths += [word for word in command_words(method) if os.path.isfile(word)]  # noqa: PTH113
    if is_environment_file(method.get("conda", "")):
        paths.append(method["conda"])
    return {path: checksum(Path(path)) for path in paths}


def checksum(path: Path) -> str:
    """Of a file, or of all files within a folder."""
    if path.is_file():
        return sha256(path)
    if not path.is_dir():
        raise InputError(f"there is no file or folder {str(path)!r}.")
    files = sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
    kept = [file for file in files if not {"__pycache__", ".git"} & set(file.parts)]
    return digest([(file.as_posix(), sha256(path / file)) for file in kept])
