"""Making sure, before any work, that an output can be written and destroys nothing."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from ordlab.cli.file_kinds import EMPTY, is_as_written, kind_of
from ordlab.errors import InputError

# A report lists its files in a hidden stamp. That of `compare` ends in a checksum, and the others
# in the name of their command.
STAMP = ".ordlab-"
STAMPED_BY_NAME = ("odds", "evaluate")
COMPARE_CONFIG = "ordlab-compare.yaml"


def check_output_file(
    out: Path, kind: Literal["model", "table"], *inputs: Path, force: bool = False
) -> None:
    """A file may replace one of its own kind or an empty one. Nothing replaces an input."""
    if out.exists() and not out.is_file():
        raise InputError(f"--out must name a regular file, which {out} is not.")
    for path in inputs:
        if out.exists() and path.exists() and out.samefile(path):
            raise InputError(f"--out would overwrite the input {path}. Name another file.")
    check_writable_folder(Path(os.path.realpath(out)).parent if out.is_symlink() else out.parent)
    if out.exists() and not force and (found := kind_of(out)) not in (kind, EMPTY):
        raise InputError(
            f"{out} is a {found}, and --out would replace it with a {kind}. "
            "Name another file, or give --force."
        )


def check_output_folder(
    folder: Path, command: str, names: Iterable[str], *inputs: Path, force: bool = False
) -> None:
    """A report may replace only what an earlier run of its command wrote.

    `names` are the files and folders that the command writes directly into `folder`.
    """
    check_writable_folder(folder)
    stamps = sorted(folder.glob(f"{STAMP}*"))
    listed = [
        folder / name
        for stamp in stamps
        for name in stamp.read_text(encoding="utf-8", errors="replace").splitlines()
    ]
    places = [folder / name for name in names]
    for path in inputs:
        if any(path.resolve().is_relative_to(place.resolve()) for place in places + listed):
            raise InputError(f"The report could overwrite {path}. Give --out another folder.")
    for place in places:
        if place.exists() and place.is_dir() == bool(place.suffix):
            raise InputError(f"{place} is in the way. Move it, or give --out another folder.")
    if force:
        return
    author = _author(folder, stamps)
    if author not in (None, command):
        raise InputError(
            f"{folder} holds a report of `ordlab {author}`, which this one would replace. "
            "Give --out another folder, or give --force."
        )
    # A run that was cut short leaves no stamp, and files that the next run may replace.
    ours = {*listed, folder / COMPARE_CONFIG} if listed else set(places)
    for path in filter(_holds_something, places + listed):
        if author is None or (path.is_file() and not (path in ours and is_as_written(path))):
            raise InputError(
                f"{path} is in the way, and `ordlab {command}` did not write it. "
                "Move it, give --out another folder, or give --force."
            )


def stamp_of(folder: Path, command: str) -> Path:
    """The stamp for `replace_report`, by which a later run knows its files."""
    return folder / f"{STAMP}{command}"


def check_writable_folder(folder: Path) -> None:
    """The folder need not exist yet."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"--out cannot be written: {existing} is no folder, or is read-only.")


def _author(folder: Path, stamps: list[Path]) -> str | None:
    """The command whose report is in the folder."""
    for command in STAMPED_BY_NAME:
        if any(stamp.name.startswith(stamp_of(folder, command).name) for stamp in stamps):
            return command
    config = folder / COMPARE_CONFIG
    return "compare" if config.is_file() and is_as_written(config) else None


def _holds_something(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.is_file() and path.stat().st_size > 0
