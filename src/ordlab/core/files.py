"""Checksums, and the one way to write outputs: whole beside the old ones, and then swapped."""

import errno
import hashlib
import os
import secrets
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# By default these end Python at once, without running any `finally`. Windows has no SIGHUP.
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_scratch_folders: set[Path] = set()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block ends without an error.

    Whatever else the block puts into that path's folder is removed.
    """
    with replacing(path) as changes:
        yield changes.write(path)


@contextmanager
def replacing(output: Path) -> Iterator["Changes"]:
    """Collect changes to a file, or to a folder's files, and make all of them or none."""
    with _naming_if_full(output), ExitStack() as stack:
        changes = Changes(stack)
        yield changes
        changes.finish()
        with _signals_deferred():
            changes.swap()


class Changes:
    """Files to write and to remove, in the order in which they will be swapped."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._steps: list[tuple[Path, Path | None]] = []  # a path, and the file that replaces it
        self._scratch: dict[Path, Path] = {}  # by the folder that it serves

    def write(self, path: Path) -> Path:
        """Where to write what will replace `path`, or the file to which `path` is a link."""
        target = Path(os.path.realpath(path))
        if os.path.lexists(target) and not target.is_file():
            raise OSError(errno.EEXIST, "It is in the way, and is no regular file", str(path))
        partial = self._beside(target, f".new-{len(self._steps)}{path.suffix}")
        self._steps.append((target, partial))
        return partial

    def remove(self, path: Path) -> None:
        self._steps.append((path, None))

    def finish(self) -> None:
        """Have the new files on the disk, where a network drive may only now find no room."""
        for target, partial in self._steps:
            if partial:
                with partial.open("rb+") as file:
                    os.fsync(file.fileno())
                _copy_permissions(target, partial)
        for target, partial in self._steps:
            if partial:
                target.parent.mkdir(parents=True, exist_ok=True)

    def swap(self) -> None:
        """Rename the files into place. If one cannot be, undo what was done."""
        with ExitStack() as undo:
            for number, (target, partial) in enumerate(self._steps, 1):
                # The last step is never undone. So a lone file is not absent for even a moment.
                is_final = partial is not None and number == len(self._steps)
                if not is_final and (target.is_file() or target.is_symlink()):
                    old = target.replace(self._beside(target, f".old-{number}"))
                    undo.callback(old.replace, target)
                if partial:
                    partial.replace(target)
                    undo.callback(target.unlink)
            undo.pop_all()

    def _beside(self, target: Path, name: str) -> Path:
        """A path on the target's file system, since only there is a rename atomic."""
        if target.parent not in self._scratch:
            existing = next(folder for folder in target.absolute().parents if folder.exists())
            self._scratch[target.parent] = self._stack.enter_context(scratch_folder(existing))
        return self._scratch[target.parent] / name


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private, temporary folder, which is removed even if SIGTERM or SIGHUP ends the process."""
    folder = Path(parent or tempfile.gettempdir(), f".partial-{secrets.token_hex(6)}").absolute()
    unhandled = [each for each in _ENDING_SIGNALS if signal.getsignal(each) == signal.SIG_DFL]
    with _handling(unhandled, _clean_up_and_end):
        _scratch_folders.add(folder)
        try:
            folder.mkdir(mode=0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            _scratch_folders.discard(folder)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _copy_permissions(old: Path, new: Path) -> None:
    """Give `new` the group, owner, mode and access list of `old`, as far as this user may."""
    if not old.exists():
        return
    status = old.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    with suppress(OSError):  # some file systems have no modes
        shutil.copystat(old, new)
    new.touch()  # `copystat` copies the times too


@contextmanager
def _naming_if_full(output: Path) -> Iterator[None]:
    """A failed write names no file, or a temporary one, where the user knows only the output."""
    try:
        yield
    except OSError as error:
        if error.errno is None or error.errno not in _NO_ROOM:
            raise
        cause = f"{os.strerror(error.errno)}. Nothing was written or replaced"
        raise OSError(error.errno, cause, str(output)) from error


def _clean_up_and_end(number: int, _: object) -> None:
    for folder in list(_scratch_folders):
        shutil.rmtree(folder, ignore_errors=True)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # the first process of a container is not ended by its own signal


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Let the block end before a signal takes effect."""
    received: list[int] = []
    try:
        with _handling([signal.SIGINT, *_ENDING_SIGNALS], lambda each, _: received.append(each)):
            yield
    finally:
        for number in received:
            signal.raise_signal(number)


@contextmanager
def _handling(numbers: Iterable[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():  # no other may set a handler
            for number in numbers:
                if (previous := signal.getsignal(number)) is not None:  # None if set outside Python
                    restore.callback(signal.signal, number, previous)
                    signal.signal(number, handler)
        yield
