"""From bytes to lines of text: gzip, encodings and line ends."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from charset_normalizer import from_bytes

from ordlab.data.tables.limits import check_size
from ordlab.errors import InputError
from ordlab.messages import option

BLOCK = 2**22
SAMPLE = 2**16

# Left to choose among all that it knows, the library takes Windows-1252 for its neighbours.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16-LE",
    "utf_16_be": "UTF-16-BE",
    "utf_32": "UTF-32",
    "cp1252": "Windows-1252",
}


def _advice() -> str:
    return f"Save the file as UTF-8, or name its encoding with {option('encoding')}."


@contextmanager
def open_bytes(path: Path) -> Iterator[gzip.GzipFile | io.BufferedReader]:
    with path.open("rb") as file:
        try:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path.name} is a damaged or incomplete gzip file.") from error


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[io.TextIOWrapper]:
    """The file's text without its byte-order mark, and with each line end as a line feed."""
    with open_bytes(path) as file:
        try:
            codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
            text = io.TextIOWrapper(file, codec)
        except LookupError:
            raise InputError(f"{option('encoding', encoding)} names no known encoding.") from None
        try:
            yield text
        except UnicodeError:
            raise _not_valid(path, encoding) from None


def scan(path: Path, limited: bool) -> tuple[bytes, int]:
    """Bytes that tell the encoding, and the number of lines, in constant memory.

    The sample starts where the file stops being ASCII, which may be on its last line.
    """
    sample, n_lines = b"", 0
    with open_bytes(path) as file:
        while block := file.read(BLOCK) + file.readline(BLOCK):
            if len(block) >= BLOCK and b"\n" not in block[:BLOCK] and b"\r" not in block[:BLOCK]:
                raise InputError(
                    f"Line {n_lines + 1} has over {BLOCK:,} characters, so it has too many "
                    "columns, or the file is no table."
                )
            if not sample or (sample.isascii() and not _is_wide(sample) and not block.isascii()):
                sample = _sample(block)
            n_lines += block.count(b"\n")
            if limited:
                check_size(n_lines - 1)
    return sample, n_lines


def encoding_of(path: Path, sample: bytes) -> str:
    is_wide = _is_wide(sample)
    candidates = [name for name in ENCODINGS if is_wide or not name.endswith(("_le", "_be"))]
    # Tables are not prose, so none is too messy, and valid UTF-8 needs no likelier rival.
    matches = from_bytes(sample, cp_isolation=candidates, threshold=10)
    guess = next((at for at in matches if at.encoding == "utf_8" and not is_wide), matches.best())
    if guess is None or len(re.findall("[\x01-\x08\x0e-\x19]", str(guess))) > len(sample) / 50:
        raise InputError(f"{path.name} is not a text file that ordlab knows. {_advice()}")
    encoding = ENCODINGS[guess.encoding]
    # UTF-8 with a few bad bytes also passes as Windows-1252, with all its accents garbled.
    accents = re.findall("[^\0-\x7f]", sample.decode(errors="replace"))
    if encoding == "Windows-1252" and accents.count("\ufffd") < len(accents) / 2:
        raise _not_valid(path, "UTF-8")
    return encoding


def _is_wide(sample: bytes) -> bool:
    """With two or four bytes to a character, each digit and separator has a zero byte."""
    return sample.count(0) > len(sample) / 50


def _sample(block: bytes) -> bytes:
    """A piece of `block` that cuts no character in two."""
    if _is_wide(block[:SAMPLE]):
        end = block.rfind(b"\n", 0, SAMPLE) + 1 if len(block) > SAMPLE else 0
        return block[: end + -end % 4 or SAMPLE]
    first = re.search(rb"[\x80-\xff]", block) if not block.isascii() else None
    start = max(first.start() - 1000, 0) if first else 0
    piece = block[start : start + SAMPLE]
    return piece if len(piece) < SAMPLE else piece.rstrip(bytes(range(128, 256))) or piece


def _not_valid(path: Path, encoding: str) -> InputError:
    number = 1
    with open_bytes(path) as file, suppress(UnicodeError):  # as for UTF-16 without its mark
        lines = enumerate(io.TextIOWrapper(file, encoding, "replace"), 1)
        number = next((at for at, line in lines if "\ufffd" in line), 1)
    return InputError(f"Line {number} of {path.name} is not valid {encoding}. {_advice()}")
