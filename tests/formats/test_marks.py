"""When a History or Super file keeps its marks."""

import wlgol
from wlgol.cli import main
from wlgol.formats.reading import parse


def opened(own_rule, body, rule=None, keep_marks=False):
    loaded = parse(f"x = 9, y = 1, rule = {own_rule}\n{body}!", "in", rule, keep_marks=keep_marks)
    return str(loaded.pattern.rule), [loaded.pattern[x, 0] for x in range(len(body))], loaded.lossy


def test_marks_are_dropped_only_on_request():
    assert wlgol.loads("x = 3, y = 1, rule = LifeHistory\nABC!").population == 3
    assert opened("LifeHistory", "ABCDE") == ("B3/S23", [1, 0, 1, 0, 1], True)
    kept = "LifeHistory", [1, 2, 3, 4, 5], False
    assert opened("LifeHistory", "ABCDE", keep_marks=True) == kept
    assert opened("LifeHistory", "ABCDE", "lifehistory") == kept
    assert opened("LifeHistory", "AA") == ("B3/S23", [1, 1], False)
    assert opened("Life", "oo", "LifeSuper") == ("LifeSuper", [1, 1], False)


def test_marks_that_affect_the_evolution_are_always_kept():
    assert opened("B36/S23History", "ABF") == ("B36/S23History", [1, 2, 6], False)
    assert opened("LifeSuper", "AFM") == ("LifeSuper", [1, 6, 13], False)
    assert opened("LifeInvestigator", "ABC") == ("LifeInvestigator", [1, 2, 3], False)


def test_live_cells_stay_alive_under_another_rule():
    assert opened("LifeSuper", "BMN", "LifeHistory") == ("LifeHistory", [2, 1, 0], True)
    assert opened("LifeHistory", "BCF", "/2/9", keep_marks=True) == ("/2/9", [0, 1, 0], True)


def test_a_macrocell_with_marks(tmp_path, capsys):
    conduit, path = wlgol.load("fx77").advance(30), str(tmp_path / "a.mc")
    wlgol.save(conduit, path)
    assert wlgol.load(path) == conduit
    assert main(["convert", path, "-", "--keep-marks"]) == 0
    assert capsys.readouterr() == (wlgol.dumps(conduit), "")
