"""What a training job asks a scheduler for. Each retry doubles the time and the memory."""

from ordlab.pipeline.cache.layout import block_range

# Above this many rows no method holds a matrix of rows by rows.
_EXACT_KERNEL_ROWS = 6_000


def threads(rows: int) -> int:
    """Threads help only when a fit spends most of its time in compiled code."""
    return 1 if rows <= 10_000 else 4


def megabytes(rows: int, attempt: int) -> int:
    """Resident memory. The libraries also map over a gigabyte that they never touch."""
    kernel_matrices = 4 * 8 * min(rows, _EXACT_KERNEL_ROWS) ** 2 / 1e6
    return int((1000 + kernel_matrices + rows * 0.03) * 2 ** (attempt - 1))


def minutes(rows: int, block: str, attempt: int) -> int:
    seconds_per_split = 10 + rows / 50
    return int((5 + len(block_range(block)) * seconds_per_split / 60) * 2 ** (attempt - 1))
