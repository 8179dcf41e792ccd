"""Compares `wlgol.identify` with lifelib on the patterns in a folder of RLE files.

    python scripts/compare_identify.py FOLDER

Both look at every Life pattern that is small enough. Where they differ, the script steps through
the generations one at a time on Python sets, and says which of the two that agrees with.
"""

import argparse
import warnings
from collections import Counter
from pathlib import Path

import lifelib

import wlgol

GENERATIONS = 4096
MOST_CELLS = 5000
LONGEST_SIDE = 2000


def shape_of(cells):
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    return {(x - left, y - top) for x, y in cells}, left, top


def step(cells):
    around = Counter((x + i, y + j) for x, y in cells for i in (-1, 0, 1) for j in (-1, 0, 1))
    return {cell for cell, live in around.items() if live == 3 or (live == 4 and cell in cells)}


def by_simulation(pattern):
    cells = set(pattern.cells())
    first, left, top = shape_of(cells)
    for generation in range(1, GENERATIONS + 1):
        if not (cells := step(cells)):
            break
        shape, x, y = shape_of(cells)
        if shape == first:
            return generation, (x - left, y - top)
    return None


def by_wlgol(pattern):
    found = wlgol.identify(pattern, GENERATIONS)
    if found.period and found.settles_at == pattern.generation:
        return found.period, found.displacement, found.apgcode
    return None


def by_lifelib(pattern, tree):
    theirs = tree.pattern(wlgol.dumps(wlgol.Pattern.from_cells(pattern.cells())))
    found = theirs.oscar(
        maxexp=GENERATIONS.bit_length(),
        eventual_oscillator=False,
        verbose=False,
        return_apgcode=True,
        allow_guns=False,
    )
    if found and found["period"] <= GENERATIONS:
        return found["period"], found["displacement"], found["apgcode"]
    return None


def verdict_on(path, tree):
    pattern = wlgol.load(path)
    if pattern.rule != "B3/S23" or not 0 < pattern.population <= MOST_CELLS:
        return "skipped: another rule, or too large"
    if max(pattern.bbox[2:]) > LONGEST_SIDE:
        return "skipped: another rule, or too large"
    ours, theirs = by_wlgol(pattern), by_lifelib(pattern, tree)
    if ours == theirs:
        return f"agree: {ours[2][:2]}" if ours else "agree: does not repeat"
    print(f"{path.name}\n  wlgol   {ours}\n  lifelib {theirs}")
    if ours and theirs and ours[:2] == theirs[:2]:
        return "differ: apgcode only"
    right = (ours and ours[:2]) == by_simulation(pattern)
    return f"differ: simulation says that wlgol is {'right' if right else 'WRONG'}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    paths = sorted(parser.parse_args().folder.rglob("*.rle"))
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)
    warnings.simplefilter("ignore")
    verdicts = Counter()
    for path in paths:
        try:
            verdicts[verdict_on(path, tree)] += 1
        except wlgol.WlgolError:
            verdicts["skipped: not readable"] += 1
    for verdict, count in sorted(verdicts.items()):
        print(f"{count:6}  {verdict}")
    return any("WRONG" in verdict for verdict in verdicts)


if __name__ == "__main__":
    raise SystemExit(main())
