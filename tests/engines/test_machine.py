"""The memory and the processors that the system allows."""

import os
import subprocess
import sys

import pytest

from tests.engines.helpers import MEGABYTE
from wlgol.store import _store, machine


@pytest.fixture
def cgroups(monkeypatch, tmp_path):
    def write(membership, files):
        for name, text in {"cgroup": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")

    monkeypatch.setattr(machine, "MEMBERSHIP", str(tmp_path / "cgroup"))
    monkeypatch.setattr(machine, "MOUNT", str(tmp_path))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)))
    return write


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "700"}, 700),
        ("0::/", {"memory.max": "500"}, 500),
        ("0::/seen/from:outside", {"memory.max": "500"}, 500),
        ("5:cpu:/x\n4:blkio,memory:/a", {"memory/a/memory.limit_in_bytes": "900"}, 900),
        ("0::/a", {}, None),
    ],
)
def test_the_memory_limits_of_cgroups_are_found(membership, files, expected, cgroups):
    without_cgroups = machine.available_memory()
    cgroups(membership, files)
    assert machine.available_memory() == (expected or without_cgroups)


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 16),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "1000 100000"}, 1),
        ("0::/", {"cpu.max": "6400000 100000"}, 16),
        ("0::/a/b", {"a/b/cpu.max": "800000 100000", "a/cpu.max": "300000 100000"}, 3),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "400", "cpu/cpu.cfs_period_us": "100"}, 4),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 16),
    ],
)
def test_a_cgroups_quota_limits_the_processors(membership, files, expected, cgroups):
    cgroups(membership, files)
    assert machine.processor_count() == expected


def test_the_default_budget_is_a_quarter_of_a_cgroups_limit(cgroups):
    cgroups("0::/", {"memory.max": str(400 * MEGABYTE)})
    assert _store.default_budget() == 100 * MEGABYTE


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitiser reserves terabytes")
@pytest.mark.parametrize("option", ["-d", "-v"])
def test_a_pattern_runs_under_ulimit(option):
    program = "import wlgol; print(wlgol.load('acorn').advance(5206).population)"
    command = ["sh", "-c", f'ulimit {option} 4000000 && exec "$0" -c "$1"', sys.executable, program]
    assert subprocess.check_output(command, text=True) == "633\n"
