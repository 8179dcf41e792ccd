"""Checks other people's patterns: Golly's against bgolly, and LifeWiki's against a table.

Each check gives an Outcome for one file. The tests run a quick share of Golly's collection, and
scripts/check_collections.py runs both in full.
"""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from wlgol import RuleError, WlgolError
from wlgol.formats.reading import parse, read
from wlgol.life.pattern import replace
from wlgol.life.rule import dynamics_of

GOLLY = Path("/usr/share/golly")
GENERATIONS = 64
MATCHED, REFUSED, FAILED = "matched", "refused", "FAILED"

_NOT_PATTERNS = (".lua", ".py")  # scripts that make them


class Outcome(NamedTuple):
    verdict: str
    detail: str = ""


def golly_files():
    files = (path for path in (GOLLY / "Patterns").rglob("*") if path.is_file())
    return sorted(path for path in files if path.suffix not in _NOT_PATTERNS)


def check_against_bgolly(path):
    """Compare every cell after 64 generations, or find the reason for a refusal."""
    try:
        loaded = read(path)
    except WlgolError as error:
        cause = re.sub(r"^.*?: (rule '.*': )?| \(did you mean.*", "", str(error))
        expected = "not supported" in cause if isinstance(error, RuleError) else "zip" in cause
        return Outcome(REFUSED, cause) if expected else Outcome(FAILED, str(error))

    ours = loaded.pattern.advance(GENERATIONS)
    theirs, population = run_bgolly(path, loaded.pattern, GENERATIONS)
    if ours != theirs:
        return Outcome(FAILED, f"{ours} is not bgolly's {theirs}")
    if population not in (None, ours.population):
        return Outcome(FAILED, f"{ours} lacks bgolly's population, {population}")
    return Outcome(MATCHED)


def run_bgolly(path, pattern, count):
    """The file's pattern `count` generations on, and bgolly's own count of its cells.

    `pattern` is how wlgol read the file, which picks the algorithm.
    """
    background_is_live = re.match(r"B0|MAP[g-z0-9+/]", str(pattern.rule))
    algorithms = ["QuickLife"] if background_is_live else ["HashLife", "Generations", "RuleLoader"]
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.rle" if background_is_live else "result.mc")
        step = 1 if dynamics_of(pattern.rule).grid or not count else count
        for algorithm in algorithms:
            options = ["-a", algorithm, "-s", f"{GOLLY}/Rules/", "-M", 1000, "-o", result]
            command = ["bgolly", *options, "-m", pattern.generation + count, "-i", step, path]
            done = subprocess.run(list(map(str, command)), capture_output=True, errors="replace")
            if done.returncode == 0:
                break
        assert done.returncode == 0, done.stdout + done.stderr
        theirs = parse(result.read_bytes(), "bgolly's result").pattern

    population = re.findall(r"^[\d,]+: ([\d,]+)", done.stdout, re.MULTILINE)[-1]
    if background_is_live and theirs:  # QuickLife writes only RLE, and without the position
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
        start = parse(data, row["file"]).pattern
    except WlgolError as error:
        return Outcome(FAILED, str(error))
    end = start.advance(GENERATIONS)
    _, _, width, height = end.bbox or (0, 0, 0, 0)
    found = start.population, end.population, width, height
    columns = "population", "population_64", "width_64", "height_64"
    expected = tuple(int(row[column]) for column in columns)
    return Outcome(MATCHED) if found == expected else Outcome(FAILED, f"{found} is not {expected}")
