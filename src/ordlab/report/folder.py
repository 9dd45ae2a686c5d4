"""Replacing a report in a folder that may hold other things too."""

from pathlib import Path

from ordlab.core.files import atomic

STAMPS = ".ordlab-*"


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
        for name in older.read_text(encoding="utf-8").splitlines():
            if (folder / name).resolve().is_relative_to(folder.resolve()):
                (folder / name).unlink(missing_ok=True)
        older.unlink()
    write_files(folder, files | {stamp.name: "\n".join(files).encode()})
