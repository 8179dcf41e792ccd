"""Snapping a part, against the 100 ms within which it still seems to follow the pointer."""

import time
from statistics import median

import wlgol
from benchmarks.ratios import SpeedTarget
from wlgol.analysis.snapping import snapped

LIMIT = 0.1  # seconds
ROUNDS = 9


def among_machines(pattern):
    """Beside 1,600 guns in different phases, each with an eater: about 100,000 busy cells."""
    gun = wlgol.load("gosper-gun")
    gun |= snapped(gun, wlgol.load("eater").translate(34, 20)).part
    for number in range(1600):
        row, column = divmod(number, 40)
        machine = gun.advance(120 + number % 30).translate(90 + 60 * column, 50 * row - 1000)
        pattern |= machine
    return pattern


def seconds(pattern, name, x, y):
    part = wlgol.load(name)
    part = part.translate(x - part.bbox[2] // 2, y - part.bbox[3] // 2)
    start = time.process_time()
    assert snapped(pattern, part)
    return time.process_time() - start


def main():
    glider, gun = wlgol.load("glider"), wlgol.load("gosper-gun")
    large = among_machines(glider)
    rows = {
        "eater, ahead of a gun": (gun, "eater", 46, 32),
        "eater, in a stream": (gun.advance(600), "eater", 46, 32),
        "Snark, ahead of a glider": (glider, "snark", 30, 27),
        "Snark, ahead of a gun": (wlgol.load("simkin-gun"), "snark", -50, -70),
        "eater, in a large pattern": (large, "eater", 30, 27),
        "Snark, in a large pattern": (large, "snark", 22, 29),
    }
    for label, (pattern, name, x, y) in rows.items():
        # The pointer moves on each time, so that little is remembered from the last.
        taken = median(seconds(pattern, name, x + step, y + step) for step in range(ROUNDS))
        verdict = SpeedTarget(label, at_most=1).verdict(taken / LIMIT)
        print(f"{label:<28}{taken * 1e3:4.0f} ms  {taken / LIMIT:5.2f}x of the limit  {verdict}")


if __name__ == "__main__":
    main()
