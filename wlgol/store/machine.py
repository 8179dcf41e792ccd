"""How much memory this process can expect to have."""

import os
import resource
from contextlib import suppress

# The folder of each version's hierarchy, and the file that holds a group's limit.
_CGROUP_V2 = "", "memory.max"
_CGROUP_V1 = "/memory", "memory.limit_in_bytes"


def available_memory() -> int:
    """The least of the physical memory, the address space allowed, and the cgroups' limits."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *cgroup_limits()]
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space != resource.RLIM_INFINITY:
        limits.append(address_space)
    return min(limits)


def cgroup_limits(
    membership: str = "/proc/self/cgroup", mount: str = "/sys/fs/cgroup"
) -> list[int]:
    """The memory limits of this process's cgroup and of those above it, in bytes."""
    limits = []
    for line in _read(membership).splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        hierarchy, name = _CGROUP_V1 if controllers else _CGROUP_V2
        # A container may see its own group at the top, whatever path is listed.
        parts = group.rstrip("/").split("/")
        for depth in range(1, len(parts) + 1):
            limit = _read(f"{mount}{hierarchy}{'/'.join(parts[:depth])}/{name}").strip()
            if limit.isdigit():  # rather than "max"
                limits.append(int(limit))
    return limits


def _read(path: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        return os.fsdecode(file.read())
    return ""
