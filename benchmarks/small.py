"""What search scripts do most: single steps against lifelib, and populations against bgolly."""

import importlib.util
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import wlgol
from benchmarks.peers.tables import lead, milliseconds, table

ROUNDS = 5
STEPS = 1000  # of the R-pentomino, whose population stays between 5 and 319
GENERATIONS = 18_000
RABBITS = "x = 7, y = 3, rule = B3/S23\no3b3o$3o2bo$bo!\n"


def step_seconds(pattern) -> float:
    start = time.process_time()
    for _ in range(STEPS):
        pattern = pattern.advance(1)
    seconds = time.process_time() - start
    assert pattern.population == 156
    return seconds / STEPS


def steps_row() -> list[str]:
    import lifelib

    rules = lifelib.load_rules("b3s23")
    ours = theirs = float("inf")
    for _ in range(ROUNDS):  # a new tree each time, so that lifelib has remembered nothing
        theirs = min(theirs, step_seconds(rules.lifetree(n_layers=1).pattern("b2o$2o$bo!")))
        ours = min(ours, step_seconds(wlgol.loads("b2o$2o$bo!")))
    times = (f"{seconds * 1e6:.1f} µs" for seconds in (theirs, ours))
    return ["`advance(1)`, against lifelib", *times, lead(theirs / ours)]


def populations_row() -> list[str]:
    def children_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    ours = theirs = float("inf")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rabbits.rle")
        file.write_text(RABBITS)
        for _ in range(ROUNDS):
            start = children_seconds()
            command = ["bgolly", "-a", "QuickLife", "-m", str(GENERATIONS), "-i", "1", file]
            output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            theirs = min(theirs, children_seconds() - start)
            start = time.process_time()
            series = wlgol.load(file).populations(GENERATIONS)
            ours = min(ours, time.process_time() - start)
            assert series[-1] == int(output.split()[-1].replace(",", ""))
    times = map(milliseconds, (theirs, ours))
    return ["Each population of rabbits, against `bgolly -i 1`", *times, lead(theirs / ours, 1.5)]


def main() -> None:
    rows = [["Work", "Peer", "wlgol", "Lead"], populations_row()]
    if importlib.util.find_spec("lifelib"):
        rows.append(steps_row())
    print(*table("Small work: CPU time", rows), sep="\n")


if __name__ == "__main__":
    main()
