"""The speed and the memory of census, search and collisions.

    python -m benchmarks.search [--soups N] [--rounds N] [--only WORD]

apgluxe is in no registry, so bgolly stands in for it: on one machine, apgluxe took the census of
3,250 soups in the time that QuickLife took over 1,000 generations of the 2048×2048 soup. A search
is timed as a whole command, with its start-up and an empty cache. Each round has new seeds.
"""

import argparse
import random
import re
import sys
import tempfile
from functools import cached_property
from pathlib import Path
from statistics import median
from time import process_time

from benchmarks.peers.programs import execute, run_bgolly
from benchmarks.peers.workloads import WORKLOADS
from benchmarks.ratios import SpeedTarget
from wlgol import Pattern, census, collisions, dumps, load

APGLUXE_SOUPS = 3250
YARDSTICK = next(work for work in WORKLOADS if work.name == "life-soup")
GLIDER, BLOCK = load("glider"), load("block")
GLIDERS = [GLIDER.advance(phase).with_generation(0) for phase in range(4)]

# The command reports its own peak memory, since the kernel's count starts from this process's.
WLGOL = "from wlgol.cli import main; assert not main(); print(open('/proc/self/status').read())"


class Round:
    """Each method that a row names gives its ratio."""

    def __init__(self, number, soups, folder):
        self.seed, self.soups, self.folder = f"k_bench{number}_", soups, folder
        self.choose = random.Random(number)

    def search(self, soups, *options, workers=1):
        """The soups a second, and the peak megabytes."""
        options = [*options, "--soups", soups, "--workers", workers, "--json"]
        if "--input" not in options:
            options += ["--seed", self.seed]
        output, seconds, _ = execute([sys.executable, "-c", WLGOL, "search", *options])
        return soups / seconds, int(re.findall(r"VmHWM:\s*(\d+)", output)[-1]) / 1024

    @cached_property
    def life(self):
        return self.search(self.soups)

    def against_apgluxe(self):
        yardstick = run_bgolly(YARDSTICK, YARDSTICK.write(self.folder, None)).engine
        return self.life[0] / (APGLUXE_SOUPS / yardstick)

    def highlife(self):
        return self.search(self.soups // 4, "--rule", "HighLife")[0] / self.life[0]

    def tlife(self):
        return self.search(self.soups // 4, "--rule", "tlife")[0] / self.life[0]

    def two_workers(self):
        return self.search(self.soups, workers=2)[0] / self.life[0]

    def memory_of_soups(self):
        return self.life[1] / self.search(self.soups // 10)[1]

    def memory_of_inputs(self):
        file = self.folder / "collisions.rle"
        texts = [dumps(self.three_gliders()) for _ in range(5000)]
        file.write_text("".join(self.choose.choices(texts, k=self.soups)))
        long, short = (self.search(self.soups // n, "--input", file)[1] for n in (1, 10))
        return long / short

    def census_of_collisions(self):
        patterns = [self.three_gliders() for _ in range(self.soups // 10)]
        seconds = cpu_seconds(lambda: [census(pattern).counts for pattern in patterns])
        return len(patterns) / seconds / self.life[0]

    def against_loop(self):
        """The loop does not find `meets_at`, which would make it far slower."""
        pattern, eaters = load("b-heptomino"), load("xs7_178c").orientations()
        box = left, top, width, height = -25, -25, 50, 50

        def loop():
            for eater in eaters:
                x, y, _, _ = eater.bbox
                for dy in range(top - y, top - y + height):
                    for dx in range(left - x, left - x + width):
                        placed = eater.translate(dx, dy)
                        if not pattern & placed:
                            yield placed <= (pattern | placed).advance(256)

        def compiled():
            return [hit.survives for eater in eaters for hit in collisions(pattern, eater, box)]

        return cpu_seconds(lambda: list(loop())) / cpu_seconds(compiled)

    def large_census(self):
        small, large = map(self.gliders_and_blocks, (2000, 20_000))
        return cpu_seconds(lambda: census(large).objects) / cpu_seconds(
            lambda: census(small).objects
        )

    def three_gliders(self):
        """From three sides, aimed at the origin."""
        pattern = Pattern()
        for turns in self.choose.sample(range(4), 3):
            x, y = (-self.choose.randint(6, 12) for _ in "xy")
            pattern |= self.choose.choice(GLIDERS).translate(x, y).rotate(turns, about=(0, 0))
        return pattern

    def gliders_and_blocks(self, count):
        """A field of blocks, and one of gliders that fly away from it."""
        side = int((count / 2) ** 0.5)
        cells = []
        for number in range(count // 2):
            x, y = 40 * (number % side), 40 * (number // side)
            cells += BLOCK.translate(-x - 20, -y - self.choose.randint(20, 40)).cells()
            cells += self.choose.choice(GLIDERS).translate(x + self.choose.randrange(20), y).cells()
        return Pattern.from_cells(cells)


ROWS = {
    Round.against_apgluxe: SpeedTarget("Life soups on one core, against apgluxe", at_least=1.7),
    Round.highlife: SpeedTarget("HighLife soups, against Life", at_least=0.5),
    Round.tlife: SpeedTarget("tlife soups, against Life", at_least=0.5),
    Round.census_of_collisions: SpeedTarget("census of three gliders, against soups", at_least=1),
    Round.against_loop: SpeedTarget("collisions, against a Python loop", at_least=3),
    Round.large_census: SpeedTarget("census of 20,000 objects, over 2,000", at_most=12),
    Round.two_workers: SpeedTarget("two workers against one", at_least=1.8),
    Round.memory_of_soups: SpeedTarget("peak memory, over a tenth of the soups", at_most=1.2),
    Round.memory_of_inputs: SpeedTarget("peak memory, over a tenth of the input", at_most=1.2),
}


def cpu_seconds(work):
    started = process_time()
    work()
    return process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--soups", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", metavar="WORD", default="", help="only the rows that have it")
    args = parser.parse_args()
    rows = {measure: target for measure, target in ROWS.items() if args.only in target.label}
    with tempfile.TemporaryDirectory() as folder:
        rounds = [Round(number, args.soups, Path(folder)) for number in range(args.rounds)]
        for measure, target in rows.items():
            ratio = median(map(measure, rounds))
            print(f"{target.label:<48}{ratio:5.2f}x  {target.verdict(ratio)}", flush=True)


if __name__ == "__main__":
    main()
