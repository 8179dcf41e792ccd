"""Checks other people's patterns: Golly's against bgolly, and LifeWiki's against a table.

Each check gives an Outcome for one file. The tests run a quick share of Golly's collection, and
scripts/check_collections.py runs both in full.
"""

import csv
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wlgol import WlgolError
from wlgol.formats.peeking import peek
from wlgol.formats.reading import parse, read
from wlgol.life.pattern import replace
from wlgol.life.rule import dynamics_of

GOLLY = Path("/usr/share/golly")
ANSWERS = Path(__file__).parents[1] / "data" / "golly-3.3-rest.tsv"
GENERATIONS = 64
MATCHED, FAILED = "matched", "FAILED"

_NOT_PATTERNS = (".lua", ".py", ".zip")


class Outcome(NamedTuple):
    verdict: str
    detail: str = ""


def golly_files():
    """The patterns that bgolly can open as they are, which those in zips are not."""
    files = (path for path in (GOLLY / "Patterns").rglob("*") if path.is_file())
    return sorted(
        path for path in files if path.suffix not in _NOT_PATTERNS and path not in answers()
    )


def golly_members():
    zips = sorted((GOLLY / "Patterns").rglob("*.zip"))
    return [Path(each.path) for path in zips for each in peek(path) if not each.error]


@cache
def answers():
    """By path, a row for each of Golly's patterns that needs more than a Life-like rule."""
    with ANSWERS.open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {GOLLY / "Patterns" / row["file"]: row for row in rows}


def check_against_answer(path, advance=True):
    """Compare the rule, and the population and size some generations on, with bgolly's."""
    row = answers()[path]
    try:
        start = read(path).pattern
    except WlgolError as error:
        return Outcome(FAILED, str(error))
    found, expected = [str(start.rule)], [row["rule"]]
    if advance:
        end = start.advance(int(row["generations"]))
        found += end.population, *end.bbox[2:]
        expected += (int(row[column]) for column in ("population", "width", "height"))
    return Outcome(MATCHED) if found == expected else Outcome(FAILED, f"{found} is not {expected}")


def check_against_bgolly(path):
    """Compare every cell after 64 generations."""
    try:
        loaded = read(path, keep_marks=False)
    except WlgolError as error:
        return Outcome(FAILED, str(error))

    ours = loaded.pattern.advance(GENERATIONS)
    theirs, population = run_bgolly(path, loaded.pattern, GENERATIONS)
    if ours != theirs:
        return Outcome(FAILED, f"{ours} is not bgolly's {theirs}")
    if population not in (None, ours.population):
        return Outcome(FAILED, f"{ours} lacks bgolly's population, {population}")
    return Outcome(MATCHED)


def run_bgolly(path, pattern, count, rules=GOLLY / "Rules"):
    """The file's pattern `count` generations on, and bgolly's own count of its cells.

    `pattern` is how wlgol read the file, which picks the algorithm.
    """
    # These two algorithms write only RLE, and without the position.
    if re.match(r"B0|MAP[g-z0-9+/]", str(pattern.rule)):
        algorithms, suffix = ["QuickLife"], ".rle"
    elif re.match(r"R[0-9]+,", str(pattern.rule)):
        algorithms, suffix = ["Larger than Life"], ".rle"
    else:
        algorithms, suffix = ["HashLife", "Generations", "JvN", "RuleLoader"], ".mc"
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, f"result{suffix}")
        step = 1 if dynamics_of(pattern.rule).grid or not count else count
        for algorithm in algorithms:
            options = ["-a", algorithm, "-s", f"{rules}/", "-M", 1000, "-o", result]
            command = ["bgolly", *options, "-m", pattern.generation + count, "-i", step, path]
            done = subprocess.run(list(map(str, command)), capture_output=True, errors="replace")
            if done.returncode == 0:
                break
        assert done.returncode == 0, done.stdout + done.stderr
        keep_marks = dynamics_of(pattern.rule).has_marks
        theirs = parse(result.read_bytes(), "bgolly", keep_marks=keep_marks, folder=rules).pattern

    population = re.findall(r"^[\d,]+: ([\d,]+)", done.stdout, re.MULTILINE)[-1]
    if suffix == ".rle" and theirs:
        ours = pattern.advance(count)
        theirs = _moved_onto(theirs, ours)
    return theirs, None if algorithm == "RuleLoader" else int(population.replace(",", ""))


def _moved_onto(pattern, model):
    """The pattern with the corner and generation of the model."""
    (x, y, _, _), (left, top, _, _) = pattern.bbox, model.bbox or pattern.bbox
    return replace(pattern.translate(left - x, top - y), generation=model.generation)


def check_against_row(data, row):
    """Compare a LifeWiki file with its row of the table of answers."""
    try:
        start = parse(data, row["file"], keep_marks=False).pattern
    except WlgolError as error:
        return Outcome(FAILED, str(error))
    end = start.advance(GENERATIONS)
    _, _, width, height = end.bbox or (0, 0, 0, 0)
    found = start.population, end.population, width, height
    columns = "population", "population_64", "width_64", "height_64"
    expected = tuple(int(row[column]) for column in columns)
    return Outcome(MATCHED) if found == expected else Outcome(FAILED, f"{found} is not {expected}")
