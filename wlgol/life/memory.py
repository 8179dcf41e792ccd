"""The memory budget that all patterns and engines in the process share."""

from wlgol.store._store import set_budget

MEGABYTE = 1 << 20


def set_max_memory(mb: float) -> None:
    """Limit the memory for cells, nodes and arrays to `mb` megabytes, for the whole process.

    Patterns that exist stay whole. Work that would pass the limit raises `LimitError`.
    """
    if not 1 <= mb < float("inf"):
        raise ValueError(f"the memory limit must be a number of megabytes from 1 up, not {mb}")
    set_budget(int(mb * MEGABYTE))
