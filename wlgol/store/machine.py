"""How much memory and how many processors this process can expect to have."""

import os
import resource
from collections.abc import Iterator
from contextlib import suppress

MEMBERSHIP = "/proc/self/cgroup"
MOUNT = "/sys/fs/cgroup"


def available_memory() -> int:
    """The least of the physical memory, the limits of `ulimit -v` and `-d`, and the cgroups'."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for kind in resource.RLIMIT_AS, resource.RLIMIT_DATA:
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            limits.append(limit)
    for (limit,) in _cgroup_limits("memory", ["memory.limit_in_bytes"], ["memory.max"]):
        limits.append(limit)
    return min(limits)


def processor_count() -> int:
    """The processors that this process may run on, or fewer if a cgroup's quota pays for fewer."""
    quotas = _cgroup_limits("cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"], ["cpu.max"])
    return min([len(os.sched_getaffinity(0)), *(-(-quota // period) for quota, period in quotas)])


def _cgroup_limits(
    controller: str, v1_files: list[str], v2_files: list[str]
) -> Iterator[list[int]]:
    """The numbers in a controller's files, for this process's cgroup and each one above it."""
    for line in _read(MEMBERSHIP).splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        top, files = (f"{MOUNT}/{controller}", v1_files) if controllers else (MOUNT, v2_files)
        # A container may see its own group at the top, whatever path is listed.
        parts = group.rstrip("/").split("/")
        for depth in range(1, len(parts) + 1):
            folder = top + "/".join(parts[:depth])
            words = " ".join(_read(f"{folder}/{name}") for name in files).split()
            if words and all(map(str.isdigit, words)):  # a group with no limit has "max" or "-1"
                yield list(map(int, words))


def _read(path: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        return os.fsdecode(file.read())
    return ""
