"""Soups a second in Life, against apgluxe and for two workers against one; and memory.

    python -m benchmarks.search [--soups N] [--rounds N]

apgluxe is in no registry, so bgolly stands in for it: on one machine, apgluxe 5.2 took the census
of 3,250 soups in the time that QuickLife took over 1,000 generations of the 2048×2048 soup.
wlgol's times are of the whole command, with its start-up and an empty cache of objects.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.peers.programs import execute, run_bgolly
from benchmarks.peers.workloads import WORKLOADS
from benchmarks.ratios import SpeedTarget

APGLUXE_SOUPS = 3250
YARDSTICK = next(work for work in WORKLOADS if work.name == "life-soup")

TARGETS = (
    SpeedTarget("soups a second on one core, against apgluxe", at_least=1),
    SpeedTarget("two workers against one", at_least=1.8),
    SpeedTarget("peak memory, against a search a tenth as long", at_most=1.2),
)


def search(soups, workers, seed):
    """The seconds and the peak megabytes."""
    options = ["--soups", soups, "--workers", workers, "--seed", seed, "--json"]
    return execute([sys.executable, "-m", "wlgol", "search", *options])[1:]


def one_round(soups, seed, yardstick_file):
    apgluxe = APGLUXE_SOUPS / run_bgolly(YARDSTICK, yardstick_file).engine
    (one, megabytes), (two, _) = search(soups, 1, seed), search(soups, 2, seed)
    _, short_megabytes = search(soups // 10, 1, seed)
    print(
        f"{seed}: apgluxe {apgluxe:,.0f} a second by the yardstick; one worker {soups / one:,.0f}"
        f" in {megabytes:.0f} MB; two {soups / two:,.0f}",
        flush=True,
    )
    return soups / one / apgluxe, one / two, megabytes / short_megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--soups", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = YARDSTICK.write(Path(folder), None)
        rounds = [one_round(args.soups, f"k_bench{n}_", file) for n in range(args.rounds)]
    for target, ratios in zip(TARGETS, zip(*rounds, strict=True), strict=True):
        print(f"{target.label:<48}{median(ratios):5.2f}x  {target.verdict(median(ratios))}")


if __name__ == "__main__":
    main()
