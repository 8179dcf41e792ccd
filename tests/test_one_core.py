"""The window, the library and the commands give the same cells, in every family and grid."""

import random
from itertools import cycle, product

import pytest

import wlgol
from tests.app.driver import Driver, normalised
from tests.cli.conftest import command, in_empty_folder  # noqa: F401
from wlgol import Pattern, PatternError, Rule
from wlgol.life.editing import on_plane

TRIANGLES = "R1,C0,S2-3,B3,NL"
SQUARE_OR_HEXAGONAL = [
    "B3/S23",
    "B2o/S2m34H",
    "B03/S23",
    "345/2/4",
    "LifeHistory",
    "LifeSuper",
    "LifeInvestigator",
    "WireWorld",
    "JvN29",
]
GRIDS = "", ":T20,16", ":T20+3,16", ":P20,16", ":K20*,16", ":C20,16", ":S16"
# Each family runs on the plane and on a bounded grid or two, and each grid meets several families.
RULES = [name + grid for name, grid in zip(SQUARE_OR_HEXAGONAL * 2, cycle(GRIDS[1:] + GRIDS[:1]))]
RULES += [name for name in SQUARE_OR_HEXAGONAL if name not in RULES]
RULES += [name + grid for name, grid in product(("R2,C3,M0,S4..7,B4..5,NM", TRIANGLES), GRIDS[:2])]

pytestmark = pytest.mark.parametrize("rule", RULES)


def soup(rule, seed=0):
    """5×5 cells round the origin, with a cell in each corner."""
    chance, states = random.Random(f"{rule} {seed}"), Rule(rule).states
    rows = [[chance.randrange(states) * chance.randrange(2) for _ in range(5)] for _ in range(5)]
    rows[0][0] = rows[0][4] = rows[4][0] = rows[4][4] = 1
    return Pattern.from_numpy(rows, rule, origin=(-2, -2))


def test_turning(rule):
    pattern = soup(rule)
    for key, change in ("r", Pattern.rotate), ("x", Pattern.flip_x), ("y", Pattern.flip_y):
        user = Driver(pattern)
        user.press("ctrl+a", key)
        # The window turns a selection about its middle, and the library keeps the top left.
        by_hand, by_call = on_plane(user.pattern), change(on_plane(pattern))
        assert normalised(by_hand) == normalised(by_call)
        assert by_hand.populations(4) == by_call.populations(4)


def test_moving(rule):
    pattern, is_chequered = soup(rule), rule.startswith(TRIANGLES)
    # Nine steps leave the cells astride an edge. A step on triangles also goes one to the right.
    for key, (dx, dy) in ("right", (9, 0)), ("up", (0, -9)):
        user = Driver(pattern)
        user.press("ctrl+a", *[key] * 9)
        try:
            assert user.pattern == pattern.translate(dx + 9 * is_chequered, dy)
        except PatternError:
            assert user.pattern.population == pattern.population


def test_laying_on(rule):
    below, above = soup(rule), soup(rule, 1)
    user = Driver(below)
    user.paste(wlgol.dumps(above))
    user.drag((1, 1))
    assert user.pattern == above.translate(1, 1) | below
    user.press("ctrl+z", "m")
    user.drag((1, 1))
    assert user.pattern == above.translate(1, 1) ^ below


def test_changing_the_rule(rule, command):  # noqa: F811
    pattern = soup(rule)
    wlgol.save(pattern, "soup.rle")
    for other in random.Random(rule).sample(RULES, 3):
        user = Driver(pattern)
        # A rule that is chosen by name keeps the grid, unless an unbounded one is given.
        user.answer("ctrl+l", f"{other}:T0,0" if other.isalnum() else other)
        by_command = wlgol.loads(command("convert", "soup.rle", "-", "--rule", other).out)
        assert user.pattern == pattern.with_rule(other), other
        assert by_command == pattern.with_rule(other), other


@pytest.mark.parametrize("extension", ["rle", "mc"])
def test_saving_and_opening(rule, extension, command, tmp_path):  # noqa: F811
    pattern = soup(rule).advance(1)
    wlgol.save(pattern, f"library.{extension}")
    assert command("convert", f"library.{extension}", f"command.{extension}").status == 0
    Driver(f"command.{extension}").save_as(tmp_path / f"window.{extension}")
    reopened = wlgol.load(f"window.{extension}")
    assert (reopened, reopened.generation) == (pattern, 1)
