"""The `ordlab` command. It imports nothing heavy until a subcommand runs."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from ordlab.cli.arguments import parse_arguments
from ordlab.errors import InputError
from ordlab.messages import options_spelt_as


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand and return its exit status. A user's mistake shows no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    try:
        with warnings.catch_warnings(), options_spelt_as("flag"):
            warnings.showwarning = _show_warning
            import_module(f"ordlab.cli.{arguments.command}").run(arguments)
    except InputError as error:
        return _fail(str(error))
    except BrokenPipeError:  # as after `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
    except MemoryError:
        return _fail("There is not enough memory. Use fewer rows or columns, or another method.")
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 0


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"Warning: {message}", file=sys.stderr)


def _fail(message: str) -> int:
    print(f"ordlab: error: {message}", file=sys.stderr)
    return 1
