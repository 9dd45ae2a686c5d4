"""Running a method's command: without a shell, in a folder of its own, and for a limited time."""

import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# How much of what a failed command printed last goes into its error.
QUOTED_CHARACTERS = 120


class CommandError(RuntimeError):
    """A command crashed, ran out of time, or wrote something that cannot be scored."""


@dataclass(frozen=True)
class Program:
    words: list[str]  # with placeholders such as {train}
    files: list[str]  # that the method depends on, as its entry spells them
    timeout: float | None  # in seconds
    log: Path

    def run(self, folder: Path, values: dict[str, str]) -> None:
        """Run in `folder`, with `values` in place of the placeholders."""
        self._link_files(folder)
        arguments = [self._argument(word, values) for word in self.words]
        self.write_to_log(f"$ {shlex.join(arguments)}")
        with self.log.open("a+b") as log:
            start = log.tell()
            status = self._wait(self._start(arguments, folder, log.fileno()))
            log.seek(start)
            printed = " ".join(log.read().decode(errors="replace").split())
        if status:
            ending = (
                f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
            )
            tail = "..." * (len(printed) > QUOTED_CHARACTERS) + printed[-QUOTED_CHARACTERS:]
            raise self.error(f'{ending} after printing "{tail}"' if tail else ending)

    def error(self, what: str) -> CommandError:
        self.write_to_log(f"The command {what}.")
        return CommandError(f"The command {what}. Its log is {self.log}")

    def write_to_log(self, line: str) -> None:
        with self.log.open("a", encoding="utf-8") as log:
            print(line, file=log)

    def _link_files(self, folder: Path) -> None:
        """Let a script find its files under the relative paths that they have at home."""
        for path in sorted(map(Path, self.files)):
            if not (path.is_absolute() or ".." in path.parts or (folder / path).exists()):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).symlink_to(path.absolute())

    def _argument(self, word: str, values: dict[str, str]) -> str:
        if word in self.files:
            return str(Path(word).absolute())
        return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), word)

    def _start(self, arguments: list[str], folder: Path, log: int) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                arguments,
                cwd=folder,
                env=os.environ | {"PWD": str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # so that its children can be ended with it
            )
        except OSError as error:
            raise self.error(f"could not start {self.words[0]}: {error.strerror}") from None

    def _wait(self, process: subprocess.Popen[bytes]) -> int:
        try:
            return process.wait(self.timeout)
        except subprocess.TimeoutExpired:
            raise self.error(f"timed out after {self.timeout:g} seconds") from None
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
