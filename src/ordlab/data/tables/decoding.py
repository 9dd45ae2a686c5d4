"""From bytes to lines of text: gzip, encodings and line ends."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ordlab.data.tables.limits import check_size
from ordlab.errors import InputError

BLOCK = 2**22

# UTF-32 comes first, since its mark begins with that of UTF-16.
MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}

OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected workbook",
    b"PK\x03\x04": "a compressed workbook or archive",
    b"%PDF-": "a PDF document",
    b"PAR1\x15": "a Parquet file",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x1f\x8b": "compressed twice",
}
FORMATS = "Save the table as CSV, TSV, xlsx or ARFF."


@contextmanager
def open_bytes(path: Path) -> Iterator[gzip.GzipFile | io.BufferedReader]:
    with path.open("rb") as file:
        try:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path.name} is a damaged or incomplete gzip file.") from error


@contextmanager
def open_text(path: Path, encoding: str, errors: str = "strict") -> Iterator[io.TextIOWrapper]:
    """The file's text without its byte-order mark, and with each line end as a line feed."""
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    with open_bytes(path) as file, io.TextIOWrapper(file, codec, errors) as text:
        yield text


def inspect_text(path: Path, encoding: str | None, limited: bool) -> tuple[str, int]:
    """The encoding, checked on the whole file before any row is used, and the number of lines."""
    with open_bytes(path) as file:
        start = file.read(BLOCK)
    for magic, kind in OTHER_FORMATS.items():
        if start.startswith(magic):
            raise InputError(f"{path.name} is {kind}. {FORMATS}")
    candidates = [encoding] if encoding else _likely_encodings(path, start)
    for candidate in candidates:
        try:
            return candidate, _count_lines(path, candidate, limited)
        except LookupError:
            raise InputError(f"--encoding {candidate} is not a known text encoding.") from None
        except UnicodeError:
            continue
    raise InputError(
        f"Line {_first_bad_line(path, candidates[0])} of {path.name} is not valid "
        f"{' or '.join(candidates)}. Save the file as UTF-8, or name its encoding with --encoding."
    )


def _likely_encodings(path: Path, start: bytes) -> list[str]:
    for mark, encoding in MARKS.items():
        if start.startswith(mark):
            return [encoding]
    # In UTF-16 every other byte of a digit or separator is zero.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8 and min(even, odd) < max(even, odd) / 8:
        return ["UTF-16-BE" if even > odd else "UTF-16-LE"]
    if len(re.findall(rb"[\x01-\x08\x0e-\x19]", start[:4096])) > len(start[:4096]) / 50:
        raise InputError(f"{path.name} is not a text file. {FORMATS}")
    # UTF-8 with a few bad bytes would pass as Windows-1252, with all its accents garbled.
    text = start.decode("utf-8", "replace")
    bad = text.count("\N{REPLACEMENT CHARACTER}")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return ["UTF-8"] if good > bad else ["UTF-8", "Windows-1252"]


def _count_lines(path: Path, encoding: str, limited: bool) -> int:
    n_lines = 0
    with open_text(path, encoding) as text:
        while block := text.read(BLOCK):
            if len(block) == BLOCK and "\n" not in block:
                raise InputError(f"Line {n_lines + 1} has over {BLOCK:,} characters. {FORMATS}")
            n_lines += block.count("\n")
            if limited:
                check_size(n_lines - 1)
    return n_lines


def _first_bad_line(path: Path, encoding: str) -> int:
    try:
        with open_text(path, encoding, "replace") as text:
            is_bad = ("\N{REPLACEMENT CHARACTER}" in line for line in text)
            return next((number for number, bad in enumerate(is_bad, 1) if bad), 1)
    except UnicodeError:  # UTF-16 without its byte-order mark
        return 1
