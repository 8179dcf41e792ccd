"""Replacing and convolving a million tiled blocks, against lifelib."""

import time
from statistics import median

import lifelib

import wlgol
from benchmarks.ratios import SpeedTarget

ROUNDS = 9
SIDE, SPACING = 1024, 8
BLOCK, BEEHIVE = "2o$2o!", "b2o$o2bo$b2o!"

TARGETS = (
    SpeedTarget("replace, against lifelib", at_least=1),
    SpeedTarget("convolve, against lifelib"),
)


def seconds(operation, *arguments, population):
    start = time.process_time()
    result = operation(*arguments)
    elapsed = time.process_time() - start
    assert result.population == population
    return elapsed


def one_round(read, replace):
    """The seconds of each operation, for a library that reads RLE and replaces in these ways."""
    gap = SPACING - 1
    row, column = read(f"o{gap}b" * SIDE + "!"), read(f"o{SPACING}$" * SIDE + "!")
    block, beehive = read(BLOCK), read(BEEHIVE)
    convolving = seconds(lambda: row.convolve(column).convolve(block), population=4 * SIDE**2)
    blocks = row.convolve(column).convolve(block)
    return seconds(replace, blocks, block, beehive, population=6 * SIDE**2), convolving


def lifelib_replace(pattern, old, new):
    """Like ours, it leaves what touches. It tries one orientation, which is enough for a block."""
    return pattern.replace(old, new, halo="3o$3o$3o!")


def main():
    rules = lifelib.load_rules("b3s23")
    ours, theirs = [], []
    for _ in range(ROUNDS):  # a new tree each time, so that lifelib has remembered nothing
        theirs.append(one_round(rules.lifetree(n_layers=1).pattern, lifelib_replace))
        ours.append(one_round(wlgol.loads, wlgol.Pattern.replace))
    for index, target in enumerate(TARGETS):
        mine, other = (median(times[index] for times in runs) for runs in (ours, theirs))
        times = f"{mine * 1e3:5.2f} ms against {other * 1e3:5.2f}"
        print(f"{target.label:<28}{times}  {other / mine:5.2f}x  {target.verdict(other / mine)}")


if __name__ == "__main__":
    main()
