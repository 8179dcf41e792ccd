"""Golly's command-line engine as an oracle, cell for cell.

A universe is a dict from (x, y) to a state above 0, as in naive_life. This module reads and writes
its own RLE, so that a fault in wlgol's formats cannot hide one in its engines.
"""

import re
import subprocess
import tempfile
from pathlib import Path


def advance(rule, cells, generation, count, algorithm=None, rules="/usr/share/golly/Rules"):
    """The cells `count` generations on. `rule` is in a spelling that Golly reads."""
    generations = rule.split(":")[0].count("/") == 2 and not rule.startswith("MAP")
    generations |= bool(re.fullmatch(r"MAP.{86}/\d+", rule.split(":")[0]))
    algorithm = algorithm or ("Generations" if generations else "QuickLife")
    options = "-a", algorithm, "-s", f"{rules}/"
    with tempfile.TemporaryDirectory() as folder:
        start, end = Path(folder, "start.rle"), Path(folder, "end.rle")
        start.write_text(_encode(rule, cells, generation))
        script = "step 1\n" * count + "edges\n"
        shown = _bgolly(*options, "--exec", "-", start, script=script)
        _bgolly(*options, "-q", "-q", "-m", generation + count, "-i", 1, "-o", end, start)
        body = end.read_text().split("\n", 1)[1]
    # The saved file has no position, hence the separate run that asks for the edges.
    left, top = re.findall(r"-?\d+", shown.rsplit("Bounding box", 1)[1].replace(",", ""))[:2]
    return decode(body, int(left), int(top))


def _bgolly(*arguments, script=""):
    command = ["bgolly", *map(str, arguments)]
    return subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout


def _encode(rule, cells, generation):
    left = x = min((x for x, _ in cells), default=0)
    top = y = min((y for _, y in cells), default=0)
    lines = [f"#CXRLE Pos={left},{top} Gen={generation}", f"x = 0, y = 0, rule = {rule}"]
    for (column, row), state in sorted(cells.items(), key=lambda item: item[0][::-1]):
        if row > y:
            lines.append(f"{row - y}$")
            x, y = left, row
        page, letter = divmod(state - 1, 24)
        gap = f"{column - x}." if column > x else ""
        lines.append(gap + (chr(ord("o") + page) if page else "") + chr(ord("A") + letter))
        x = column + 1
    return "\n".join([*lines, "!\n"])


def decode(body, left, top):
    cells = {}
    x, y = left, top
    for digits, page, letter in re.findall(r"(\d*)([p-y]?)([A-Xbo.$])", "".join(body.split())):
        run = int(digits or 1)
        if letter == "$":
            x, y = left, y + run
            continue
        if letter not in "b.":
            state = 1 if letter == "o" else ord(letter) - ord("A") + 1
            state += 24 * (ord(page) - ord("o")) if page else 0
            cells.update({(x + i, y): state for i in range(run)})
        x += run
    return cells
