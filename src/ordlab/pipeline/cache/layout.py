"""Where artefacts live. Work per split is kept in blocks: `<folder>/<first>-<last>.npz`."""

from pathlib import Path

RESULTS = Path("results")

# This is part of every cache key, so that artefacts of another format are rebuilt.
FORMAT = 1


def block_path(folder: Path, splits: range) -> Path:
    return folder / f"{splits[0]}-{splits[-1]}.npz"


def block_range(name: str) -> range:
    first, last = name.removesuffix(".npz").split("-")
    return range(int(first), int(last) + 1)


def cover(folder: Path, splits: range, block_size: int) -> list[range]:
    """The blocks that hold `splits`. Finished blocks of any size are reused, and the rest added."""
    finished = [block_range(path.name) for path in folder.glob("[0-9]*-[0-9]*.npz")]
    blocks = []
    start = splits.start
    while start < splits.stop:
        if holding := [block for block in finished if start in block]:
            blocks.append(max(holding, key=lambda block: (block.stop, block.start)))
        else:
            next_finished = [block.start for block in finished if block.start > start]
            blocks.append(range(start, min(start + block_size, splits.stop, *next_finished)))
        start = blocks[-1].stop
    return blocks
