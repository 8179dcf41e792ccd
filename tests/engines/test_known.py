"""Published answers, and Golly's own for the patterns that it ships for HashLife."""

import json
import re
import subprocess
from pathlib import Path

import pytest

import wlgol

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "known-patterns.json").read_text())
GOLLY_PATTERNS = Path("/usr/share/golly/Patterns/HashLife")
MOST_FOR_TILES = 10**6


@pytest.mark.parametrize("engine", ["auto", "tiles", "hashlife"])
@pytest.mark.parametrize("known", KNOWN, ids=lambda known: known["name"])
def test_known_patterns(known, engine):
    start = wlgol.loads(f"x = 3, y = 3, rule = {known['rule']}\n{known['rle']}")  # centres on grids
    if engine == "hashlife" and ":" in known["rule"] and not known["rule"].endswith(":T8,8"):
        with pytest.raises(wlgol.RuleError, match="HashLife cannot run"):
            start.advance(1, engine=engine)
        return
    for expected in known["expected"]:
        if engine == "tiles" and expected["after"] > MOST_FOR_TILES:
            continue
        later = start.advance(expected["after"], engine=engine)
        assert later.generation == expected["generation"]
        assert later.population == expected["population"]
        assert later.bbox == (expected["bbox"] and tuple(expected["bbox"]))


def test_gollys_hashlife_folder():
    paths = sorted(GOLLY_PATTERNS.iterdir())
    assert len(paths) > 20
    for path in paths:
        start = wlgol.load(path)
        end = start.generation + 256
        command = ["bgolly", "-a", "HashLife", "-m", str(end), "-i", "256", path]
        shown = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        generation, population = re.findall(r"^([\d,]+): ([\d,]+)$", shown, re.MULTILINE)[-1]
        count = int(generation.replace(",", "")) - start.generation
        assert count > 0
        later = start.advance(count, engine="hashlife")
        assert later.population == int(population.replace(",", "")), path.name
        assert start.advance(count) == later, path.name


@pytest.mark.parametrize("engine", ["auto", "hashlife"])
def test_a_glider_crosses_nearly_the_whole_plane(engine):
    glider = wlgol.loads("bo$2bo$3o!")
    cells = 2**1021 + 12345
    assert glider.advance(4 * cells, engine=engine) == glider.translate(cells, cells)
