"""Every public Python name of release 1.0.0, used as a program would. Only ever add to this."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import wlgol
from wlgol import Pattern, Rule

STORED = Path(__file__).parents[1] / "data" / "1.0.0"
GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


def test_exports():
    names = "Identification LimitError Pattern PatternError Rule RuleError WlgolError"
    names += " dumps identify load loads save set_max_memory to_image"
    assert set(names.split()) <= set(wlgol.__all__)
    assert all(hasattr(wlgol, name) for name in wlgol.__all__)
    assert int(wlgol.__version__.split(".")[0]) >= 1
    for error in wlgol.LimitError, wlgol.PatternError, wlgol.RuleError:
        assert issubclass(error, wlgol.WlgolError)


def test_making_and_reading_patterns():
    glider = Pattern.from_cells(cells=GLIDER, rule="Life")
    assert glider == wlgol.loads(data="bo$2bo$3o!", rule=None) == wlgol.loads(b"bo$2bo$3o!")
    assert glider == wlgol.load(source="glider", rule="B3/S23") == wlgol.load("glider", "Life")
    assert glider == Pattern.from_numpy(array=glider.to_numpy(), rule=Rule("Life"), origin=(0, 0))
    assert (glider.population, glider.bbox, glider.generation) == (5, (0, 0, 3, 3), 0)
    assert (glider.rule, glider.comments, list(glider.cells())) == ("B3/S23", (), GLIDER)
    assert (glider[1, 0], glider[0, 0], bool(glider), bool(Pattern(rule="Life"))) == (1, 0, 1, 0)
    assert glider.to_numpy(box=(1, 1, 2, 2)).tolist() == [[0, 1], [1, 1]]
    assert glider.to_numpy().dtype == np.uint8
    assert repr(glider) == "<Pattern rule=B3/S23 generation=0 population=5 bbox=(0, 0, 3, 3)>"
    assert glider._repr_png_().startswith(b"\x89PNG")
    assert len({glider, Pattern.from_cells(GLIDER)}) == 1


def test_operations():
    glider = Pattern.from_cells(GLIDER)
    for engine in "auto", "tiles", "hashlife":
        later = glider.advance(generations=4, engine=engine, threads=1)
        assert (later, later.generation) == (glider.translate(dx=1, dy=1), 4)
    assert glider.advance().generation == 1
    assert glider.rotate().to_numpy().tolist() == [[1, 0, 0], [1, 0, 1], [1, 1, 0]]
    assert glider.rotate(turns=2) == glider.rotate(2) == glider.flip_x().flip_y()
    assert glider.flip_x().to_numpy().tolist() == [[0, 1, 0], [1, 0, 0], [1, 1, 1]]
    row = glider.crop(x=0, y=2, width=3, height=1)
    assert (row.population, glider & row, glider | row) == (3, row, glider)
    assert list((glider - row).cells()) == list((glider ^ row).cells()) == GLIDER[:2]
    assert glider.with_rule(rule="HighLife").rule == "B36/S23"


def test_rules():
    rule = Rule(text="Brian's Brain")
    assert (str(rule), repr(rule), rule.states) == ("/2/3", "Rule('/2/3')", 3)
    assert rule == Rule(rule) == "/2/3"
    assert hash(rule) == hash("/2/3")
    assert Rule("B3 / S23") == Rule("23/3") == "B3/S23"


def test_marks_are_dropped_on_request():
    text = "x = 3, y = 1, rule = LifeHistory\nABC!"
    with pytest.warns(UserWarning, match="marks"):
        pattern = wlgol.loads(text, keep_marks=False)
    assert (pattern.rule, list(pattern.cells())) == ("B3/S23", [(0, 0), (2, 0)])


def test_saving_and_pictures(tmp_path):
    glider = Pattern.from_cells(GLIDER)
    assert wlgol.dumps(pattern=glider) == "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    for name in "rle", "plaintext", "life106", "macrocell":
        assert wlgol.loads(wlgol.dumps(glider, format=name)) == glider
    wlgol.save(pattern=glider, path=tmp_path / "glider.mc.gz")
    assert wlgol.load(tmp_path / "glider.mc.gz") == glider
    image = wlgol.to_image(pattern=glider, cell_size=8, size=(80, 40), theme="light")
    assert image.size == (80, 40)


def test_identifying():
    glider = Pattern.from_cells(GLIDER)
    found = wlgol.identify(pattern=glider, max_generations=100, engine="tiles", threads=1)
    facts = "spaceship", 4, (1, 1), "c/4 diagonal", "xq4_153", 0, None
    fields = ["kind", "period", "displacement", "speed", "apgcode", "settles_at", "searched"]
    assert tuple(getattr(found, field) for field in fields) == facts
    assert found == wlgol.identify(glider, 100)
    assert wlgol.Identification(*facts) == wlgol.Identification(
        **dict(zip(fields, facts, strict=True))
    )
    assert found == pickle.loads(pickle.dumps(found))
    assert str(found) == "spaceship, period 4, c/4 diagonal"
    assert wlgol.identify(wlgol.load("r-pentomino"), 100).searched == 100


@pytest.mark.parametrize("other", ["boat", "lwss"])  # of the glider's size, and of another
def test_numpy_arrays_of_objects_hold_patterns(other):
    patterns = [wlgol.load("glider"), wlgol.load(other)]
    array = np.array(patterns, dtype=object)
    assert (array.shape, array.tolist()) == ((2,), patterns)
    assert np.random.default_rng(1).choice(array) in patterns
    assert np.vectorize(lambda each: each.population)(array)[0] == 5
    array[:] = patterns[::-1]
    assert array.tolist() == patterns[::-1]


def test_the_memory_limit_is_checked():
    with pytest.raises(ValueError, match="memory limit"):
        wlgol.set_max_memory(mb=0)


def test_pickles():
    rules = pickle.loads((STORED / "rules.pickle").read_bytes())
    assert rules == ["B3/S23", "B3/S2-i34q:T30+5,20", "/2/3", "W22", "B2/S34H"]
    patterns = pickle.loads((STORED / "patterns.pickle").read_bytes())
    soup = wlgol.load("random:20x20:0.5:1", rule="345/2/4:K40*,30")
    assert patterns == {
        "far-gun": wlgol.load("gosper-gun").advance(2**70),
        "star-wars": soup.advance(9),
        "b0": wlgol.load("glider", rule="B03/S23").advance(3),
        "empty": Pattern("B2/S34H"),
    }
    gun = patterns["far-gun"]
    assert (gun.generation, gun.comments) == (2**70, ("Name: Gun", "déjà vu"))
    assert [each.population for each in patterns.values()] == [196765270119568550621, 300, 24, 0]


@pytest.mark.parametrize("extension", ["rle", "cells", "lif", "mc.gz"])
def test_saved_patterns(extension):
    pattern = wlgol.load(STORED / f"gun.{extension}")
    assert pattern == wlgol.load("gosper-gun").advance(30)
    assert pattern.comments == ("Name: Gun", "déjà vu")


def test_seeds_and_library_names():
    assert wlgol.dumps(wlgol.load("random:8x4:0.5:7")).endswith("2ob2obo$bo2bobo$o2b3o$3bob2o!\n")
    released = json.loads((STORED / "library.json").read_text())
    assert {name: _cells(wlgol.load(name)) for name in released} == released


def _cells(pattern):
    return [str(pattern.rule), pattern.population, list(pattern.bbox)]
