"""Times wlgol, bgolly and lifelib in turns, checks their populations, and prints Markdown."""

import argparse
import contextlib
import sys
import tempfile
from collections.abc import Callable
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from benchmarks.peers import programs
from benchmarks.peers.programs import Measurement
from benchmarks.peers.tables import report
from benchmarks.peers.workloads import ENGINES, GROUPS, WORKLOADS, Workload


def main() -> None:
    groups = ", ".join(dict.fromkeys(work.group for work in WORKLOADS))
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"groups ({groups}) or names, such as '*-soup'")
    parser.add_argument("--rounds", type=int, default=3, help="the best counts (default: 3)")
    parser.add_argument("--no-lifelib", action="store_true", help="even if it is installed")
    parser.add_argument("--giants", type=Path, metavar="FOLDER", help="holds their .mc.gz files")
    args = parser.parse_args()
    chosen = [
        work
        for work in WORKLOADS
        if any(row == work.group or fnmatch(work.name, row) for row in args.rows or ["*"])
        and (args.giants or work.group != "giants")
    ]
    if not chosen or args.rounds < 1:
        parser.error("nothing to run")

    lifelib = None if args.no_lifelib else programs.build_lifelib_driver()
    results: dict[Workload, dict[str, Measurement]] = {work: {} for work in chosen}
    with tempfile.TemporaryDirectory() as folder:
        files = {work: work.write(Path(folder), args.giants) for work in chosen}
        for number in range(args.rounds):
            for work, best in results.items():
                print(f"Round {number + 1} of {args.rounds}: {work.name}", file=sys.stderr)
                play_round(work, files[work], lifelib, best)
    print(*report(results), sep="\n")
    if lifelib is None:
        print("lifelib did not run. To include it: pip install python-lifelib")


def play_round(
    work: Workload, file: Path, lifelib: Path | None, best: dict[str, Measurement]
) -> None:
    first_round = not best
    wlgol = partial(programs.run_wlgol, work, file)
    runs: dict[str, Callable[[], Measurement]] = {"one thread": partial(wlgol, "auto", 1)}
    if work.threads_floor:
        runs["two threads"] = partial(wlgol, "auto", 2)
    if work.group in GROUPS:
        runs["bgolly"] = partial(programs.run_bgolly, work, file)
        runs["defaults"] = partial(wlgol, "auto")
        if lifelib and work.lifelib_rule:
            runs["lifelib"] = partial(programs.run_lifelib, lifelib, work, file)
    for name, run in runs.items():
        record(work, best, name, run())

    # An engine matters only if it is about as fast as `auto`, and might otherwise take for ever.
    for engine in ENGINES:
        if work.group in GROUPS and (first_round or engine in best):
            with contextlib.suppress(programs.GaveUp):
                record(work, best, engine, wlgol(engine, timeout=1.5 * best["defaults"].process))


def record(work: Workload, best: dict[str, Measurement], name: str, run: Measurement) -> None:
    expected = best.get("one thread", run).population
    if run.population != (expected % programs.LIFELIB_MODULUS if name == "lifelib" else expected):
        sys.exit(f"{work.name}: {name} counts {run.population:,} cells, and wlgol {expected:,}")
    before = best.get(name, run)
    best[name] = Measurement(
        min(run.engine, before.engine),
        min(run.process, before.process),
        min(run.megabytes, before.megabytes),
        run.population,
        min(run.cpu, before.cpu),
    )


if __name__ == "__main__":
    main()
