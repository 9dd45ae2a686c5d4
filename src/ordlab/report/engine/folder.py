"""Replacing a report in a folder that may hold other things too."""

import zlib
from pathlib import Path

from ordlab.core.files import atomic

# A stamp is a hidden file that lists what was written, and whose name says from what.
STAMPS = ".ordlab-*"
FILE_STAMP = ".ordlab-file-"


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        with atomic(folder / name) as partial:
            partial.write_bytes(content)


def replace_report(stamp: Path, files: dict[str, bytes]) -> None:
    """Write `files` beside `stamp`, which lists them, in place of those an older stamp lists.

    The older stamp is renamed first and the new one written last, so no stamp vouches for a
    folder that was left half written.
    """
    folder = stamp.parent
    for older in sorted(folder.glob(STAMPS)):
        older = older.replace(folder / ".ordlab-outdated")
        for name in listed(older):
            if (folder / name).resolve().is_relative_to(folder.resolve()):
                (folder / name).unlink(missing_ok=True)
        older.unlink()
    write_files(folder, files | {stamp.name: "\n".join(files).encode()})


def listed(stamp: Path) -> list[str]:
    return stamp.read_text(encoding="utf-8").splitlines() if stamp.exists() else []


def is_whole(stamp: Path) -> bool:
    """Whether all the files of a stamp's report are there, and none was written on its own."""
    folder = stamp.parent
    if not stamp.exists() or any(folder.glob(f"{FILE_STAMP}*")):
        return False
    return all((folder / name).exists() for name in listed(stamp))


def stamp_of_file(folder: Path, name: str, key: str) -> Path:
    """The stamp of a figure or table that is written on its own."""
    return folder / f"{FILE_STAMP}{zlib.crc32(name.encode()):08x}-{key}"


def replace_file(stamp: Path, name: str, content: bytes) -> None:
    folder = stamp.parent
    (folder / name).unlink(missing_ok=True)
    for older in folder.glob(stamp_of_file(folder, name, "*").name):
        older.unlink()
    write_files(folder, {stamp.name: name.encode(), name: content})


def is_written(name: str, own_stamp: Path, report_stamp: Path) -> bool:
    """Whether the file was last written under its own stamp, or with the whole report."""
    folder = own_stamp.parent
    if alone := list(folder.glob(stamp_of_file(folder, name, "*").name)):
        return own_stamp in alone
    return name in listed(report_stamp)


def is_foreign(folder: Path, name: str) -> bool:
    """Whether there is a file of that name which no report wrote."""
    return (folder / name).exists() and not any(name in listed(s) for s in folder.glob(STAMPS))
