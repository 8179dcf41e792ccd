"""Runs each of the three programs in a process of its own, and measures it."""

import importlib.metadata
import importlib.util
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.peers.workloads import GOLLY, WORKLOADS, Workload

HERE = Path(__file__).parent
LIFELIB_MODULUS = 1_000_000_007  # its HashLife counts cells modulo this


@dataclass(frozen=True)
class Measurement:
    engine: float  # seconds, by the program's own clock, without loading or counting cells
    process: float  # seconds from start to exit
    megabytes: float  # peak resident memory
    population: int
    cpu: float  # seconds of all threads, for what `engine` covers


class GaveUp(Exception):
    """A program ran out of time, or refused the pattern."""


def execute(command: list[object], timeout: float | None = None) -> tuple[str, float, float]:
    """The output of a command, its seconds and its peak megabytes."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        with open(os.pidfd_open(process.pid), "rb") as exit_notice:
            if not select.select([exit_notice], [], [], timeout)[0]:
                process.kill()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        if process.returncode:
            raise GaveUp(f"{command}: {output.read()}")
        return output.read(), seconds, usage.ru_maxrss / 1024


def run_driver(command: list[object], timeout: float | None = None) -> Measurement:
    output, seconds, megabytes = execute(command, timeout)
    engine, population, *cpu = output.splitlines()[-1].split()
    return Measurement(float(engine), seconds, megabytes, int(population), float(*cpu or [engine]))


def run_wlgol(
    work: Workload,
    file: Path,
    engine: str,
    threads: int = 0,
    timeout: float | None = None,
    calls: int = 1,
) -> Measurement:
    """No threads means the default. The generations are divided between so many calls."""
    driver = [sys.executable, "-m", "benchmarks.peers.wlgol_driver"]
    return run_driver([*driver, engine, threads, file, work.generations, calls], timeout)


def run_bgolly(work: Workload, file: Path) -> Measurement:
    options = ["-a", work.algorithm, "-s", f"{GOLLY}/Rules/", "-M", 4000, "-b"]
    options += ["-m", work.generations, "-i", work.bgolly_step or work.generations]
    output, seconds, megabytes = execute(["bgolly", *options, file])
    # Two timed lines for each step: the generation reached, and then its population.
    steps = re.findall(r"^(\S+) [\d,]+\n(\S+) pop ([\d,]+)$", output, re.MULTILINE)
    reached, counted, populations = zip(*steps, strict=True)
    engine = sum(map(float, reached[1:])) - sum(map(float, counted[:-1]))
    return Measurement(engine, seconds, megabytes, int(populations[-1].replace(",", "")), engine)


def run_lifelib(driver: Path, work: Workload, file: Path) -> Measurement:
    engine = "hashlife" if work.algorithm == "HashLife" else "tiles"
    return run_driver([driver, engine, work.lifelib_rule, file, work.generations])


def build_lifelib_driver() -> Path | None:
    """Compile the driver as lifelib compiles itself, unless that is done or lifelib is missing."""
    package = importlib.util.find_spec("lifelib")
    if package is None or package.origin is None:
        return None
    source = HERE / "lifelib_driver.cpp"
    folder = HERE.parents[1] / "build" / f"lifelib-{importlib.metadata.version('python-lifelib')}"
    driver = folder / "driver"
    if not driver.exists() or driver.stat().st_mtime < source.stat().st_mtime:
        print("Compiling lifelib", file=sys.stderr)
        # A copy, because lifelib writes the code for its rules into its own folder.
        shutil.copytree(Path(package.origin).parent, folder / "lifelib", dirs_exist_ok=True)
        rules = list(dict.fromkeys(work.lifelib_rule for work in WORKLOADS if work.lifelib_rule))
        generate = f"from lifelib.autocompile import generate_code; generate_code({rules})"
        subprocess.run([sys.executable, "-c", generate], cwd=folder, check=True, stdout=sys.stderr)
        flags = ["-std=c++11", "-O3", "-march=native", f"-I{folder / 'lifelib'}"]
        subprocess.run(["g++", *flags, source, "-o", driver], check=True)
    return driver
