"""Soups under the rules that need no rule file, against what bgolly 5.1 made of them."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from tests import bgolly
from tests.tiles.universes import on_tiles
from wlgol.life.rule import Rule, dynamics_of

ANSWERS = json.loads((Path(__file__).parents[1] / "data" / "rule-answers.json").read_text())
HEADER = re.compile(r"x = (\d+), y = (\d+), rule = (\S+)\n")


@pytest.mark.parametrize(
    "answer",
    [answer for answer in ANSWERS if "@RULE" not in answer["rle"]],
    ids=lambda answer: HEADER.search(answer["rle"])[3],
)
def test_answers(answer, simd):
    header = HEADER.search(answer["rle"])
    dynamics = dynamics_of(Rule(header[3]))
    corner = (-(int(side) // 2) if dynamics.grid else 0 for side in header.group(1, 2))
    start = bgolly.decode(answer["rle"][header.end() :], *corner)
    cells = on_tiles(dynamics, start, 0, answer["generations"])
    assert Counter(map(str, cells.values())) == answer["states"]
    assert [max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True)] == answer["size"]
