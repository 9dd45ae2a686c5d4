"""Replacing a report in a folder that may hold other things too."""

import zlib
from pathlib import Path

from ordlab.core.files import replacing

# A stamp is a hidden file that lists what was written, and whose name says from what.
STAMPS = ".ordlab-*"
FILE_STAMP = ".ordlab-file-"

# Ends the name of the stamp that stands while a report's files are swapped.
UNFINISHED = "-unfinished"


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    with replacing(folder) as changes:
        for name, content in files.items():
            changes.write(folder / name).write_bytes(content)


def replace_report(stamp: Path, files: dict[str, bytes]) -> None:
    """Write `files` beside `stamp`, which lists them, in place of those an older stamp lists.

    The older report stays until all of the new one is written. The older stamps go first and the
    new one comes last, so even after a power cut no stamp vouches for a mix of the two. Meanwhile
    another stamp lists both reports' files, so that the next run knows them for its own.
    """
    folder, unfinished = stamp.parent, stamp.with_name(stamp.name + UNFINISHED)
    older_stamps = sorted(folder.glob(STAMPS))
    outdated = sorted({name for older in older_stamps for name in listed(older)} - set(files))
    with replacing(folder) as changes:
        changes.write(unfinished).write_bytes("\n".join([*files, *outdated]).encode())
        for older in older_stamps:
            if older != unfinished:
                changes.remove(older)
        for name in outdated:
            if (folder / name).resolve().is_relative_to(folder.resolve()):
                changes.remove(folder / name)
        for name, content in files.items():
            changes.write(folder / name).write_bytes(content)
        changes.write(stamp).write_bytes("\n".join(files).encode())
        changes.remove(unfinished)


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
    with replacing(folder / name) as changes:
        changes.write(folder / name).write_bytes(content)
        for older in folder.glob(stamp_of_file(folder, name, "*").name):
            changes.remove(older)
        changes.write(stamp).write_bytes(name.encode())


def is_written(name: str, own_stamp: Path, report_stamp: Path) -> bool:
    """Whether the file was last written under its own stamp, or with the whole report."""
    folder = own_stamp.parent
    if alone := list(folder.glob(stamp_of_file(folder, name, "*").name)):
        return own_stamp in alone
    return name in listed(report_stamp)


def is_foreign(folder: Path, name: str) -> bool:
    """Whether there is a file of that name which no report wrote."""
    return (folder / name).exists() and not any(name in listed(s) for s in folder.glob(STAMPS))
