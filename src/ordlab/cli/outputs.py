"""Making sure, before any work, that an output can be written and destroys nothing."""

import os
from pathlib import Path

from ordlab.errors import InputError


def check_output_file(out: Path, *inputs: Path) -> None:
    if out.exists() and not out.is_file():
        raise InputError(f"--out must name a regular file, which {out} is not.")
    for path in inputs:
        if out.exists() and path.exists() and out.samefile(path):
            raise InputError(f"--out would overwrite the input {path}. Name another file.")
    check_writable_folder(out.parent)


def check_writable_folder(folder: Path) -> None:
    """The folder need not exist yet."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"--out cannot be written: {existing} is no folder, or is read-only.")
