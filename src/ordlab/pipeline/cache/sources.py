"""A checksum of all of ordlab's code, which takes a job far less time than parsing it."""

import hashlib
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]

# This variable holds the checksum as it was when the run was planned.
SOURCES_VARIABLE = "ORDLAB_SOURCES"


def sources_checksum(package: Path) -> str:
    checksum = hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        checksum.update(path.relative_to(package).as_posix().encode() + path.read_bytes())
    return checksum.hexdigest()
