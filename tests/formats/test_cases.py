"""Small files of kinds that have broken other programs, with the answers that Golly gives."""

import json

import pytest

from tests.formats.fuzzing import CASES
from wlgol.formats.reading import read

ANSWERS = json.loads((CASES / "expected.json").read_text())


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: case["file"])
def test_case(case):
    start = read(CASES / case["file"], keep_marks=False).pattern
    assert start.rule == case["rule"]
    for expected in case["expected"]:
        pattern = start.advance(expected["after"])
        assert expected == {
            "after": expected["after"],
            "generation": pattern.generation,
            "population": pattern.population,
            "bbox": pattern.bbox and list(pattern.bbox),
        }


def test_every_file_has_an_answer():
    files = {path.name for path in CASES.iterdir()} - {"expected.json"}
    assert files == {case["file"] for case in ANSWERS}
