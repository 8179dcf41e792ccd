"""Every public function, on the smallest and largest patterns of every family.

Each must give its result or a `WlgolError`. The sanitised run of these finds stray memory accesses.
"""

import inspect
import pickle
import socket
import threading
from contextlib import suppress
from functools import cache
from itertools import islice

import numpy as np
import pytest

import wlgol
from wlgol import LimitError, Pattern, PatternError, RuleError
from wlgol.scripting import messages

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RULES = [
    "Life",
    "B03/S23",
    "B2/S34H",
    "Life:T1000000,1000000",
    "Life:K30*,20",
    "345/2/4",
    "LifeHistory",
    "LifeSuper",
    "LifeInvestigator",
    "WireWorld",
    "JvN29",
    "R2,C0,M1,S6..9,B7..8,NM",
    "R1,C0,S2-3,B3,NL",
]


@cache
def sample(rule, kind):
    cell = Pattern.from_cells([(0, 0)], rule)
    if kind == "one cell":
        return cell
    if kind == "empty":
        return Pattern(rule)
    if kind == "dead":
        later = cell.advance(10)
        return later - later
    doublings = 0 if "K" in rule else 14 if "T" in rule else 70
    for bit in range(doublings):
        cell |= cell.translate(16 << bit, 0)
        cell |= cell.translate(0, 16 << bit)
    return cell


def saved_and_opened(pattern):
    wlgol.save(pattern, "saved.mc.gz")
    return wlgol.load("saved.mc.gz")


def through_a_socket(pattern):
    """What `show` would give a window."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        parts = messages.encoded(messages.Message("open", [], pattern))
        threading.Thread(target=messages.send, args=(ours, parts)).start()
        return messages.receive(theirs).pattern


def written(pattern):
    texts = []
    for name in "rle", "plaintext", "life106", "macrocell":
        with suppress(LimitError, PatternError):
            texts.append(wlgol.dumps(pattern, name))
    return texts


def advanced(pattern):
    results = set()
    for engine in "auto", "tiles", "hashlife":
        with suppress(RuleError, LimitError):
            results.add(pattern.advance(4, engine=engine))
    return results


# For each public name, a call and what must be true of its result.
CHECKS = {
    "advance": lambda p: len(advanced(p)) <= 1 and p.advance(0) == p,
    "bbox": lambda p: (p.bbox is None) == (p.population == 0) == (not p),
    "canonical": lambda p: p.canonical().population == p.population,
    "cells": lambda p: all(p[cell] for cell in islice(p.cells(), 3)),
    "comments": lambda p: p.comments == (),
    "components": lambda p: len(p.components()) == p.population,
    "convolve": lambda p: p.convolve(sample(str(p.rule), "one cell")) == p,
    "crop": lambda p: p.crop(0, 0, 1, 1).population == p[0, 0] and not p.crop(0, 0, 0, 0),
    "find": lambda p: len(p.find(sample(str(p.rule), "one cell"))) == p.population,
    "flip_x": lambda p: p.flip_x().population == p.population,
    "flip_y": lambda p: p.flip_y(about=0.5 if "NL" in str(p.rule) else 0).rule == p.rule,
    "from_cells": lambda p: Pattern.from_cells(islice(p.cells(), 9), p.rule) <= p,
    "from_numpy": lambda p: Pattern.from_numpy(np.asarray(p), p.rule) == p,
    "generation": lambda p: p.generation in (0, 10),
    "objects": lambda p: sum(each.pattern.population for each in p.objects()) == p.population,
    "orientations": lambda p: p.orientations()[0] == p,
    "population": lambda p: (p | p) == (p & p) == p and not (p ^ p) and not (p - p),
    "populations": lambda p: p.populations(5) == [p.advance(n).population for n in range(6)],
    "replace": lambda p: not p.replace(sample(str(p.rule), "one cell"), Pattern(p.rule)),
    "rewind": lambda p: p.rewind(0) == p and (bool(p) or not p.rewind(4)),
    "rotate": lambda p: p.rotate().population == p.population,
    "rule": lambda p: p.rule.base.states <= p.rule.states,
    "to_numpy": lambda p: p.to_numpy().sum() == p.population,
    "translate": lambda p: p.translate(2**80, 0).translate(-(2**80), 0) == p,
    "with_comments": lambda p: p.with_comments("a").comments == ("a",),
    "with_generation": lambda p: p.with_generation(2**90).generation == 2**90,
    "with_rule": lambda p: p.with_rule("HighLife").population == p.population,
    "census": lambda p: bool(p) or not wlgol.census(p, 50).objects,
    "collisions": lambda p: all(
        hit.meets_at > 1
        for hit in wlgol.collisions(p, sample(str(p.rule), "one cell"), (2, 0, 2, 1), 3)
    ),
    "dumps": lambda p: all(wlgol.loads(text).population == p.population for text in written(p)),
    "identify": lambda p: (wlgol.identify(p, 50).kind == "empty") >= (not p),
    "save": lambda p: saved_and_opened(p) == p == pickle.loads(pickle.dumps(p)),
    "show": lambda p: through_a_socket(p) == p,
    "to_image": lambda p: wlgol.to_image(p, size=(40, 30)).size == (40, 30) and p._repr_png_(),
}
TAKE_NO_PATTERN = {"library", "load", "loads", "search", "set_max_memory", "window"}


def test_every_public_function_is_checked():
    functions = {name for name in wlgol.__all__ if inspect.isfunction(getattr(wlgol, name))}
    methods = {name for name in vars(Pattern) if not name.startswith("_")}
    assert functions - TAKE_NO_PATTERN | methods == CHECKS.keys()


@pytest.mark.parametrize("kind", ["empty", "dead", "one cell", "vast"])
@pytest.mark.parametrize("rule", RULES)
def test_the_extremes(rule, kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pattern = sample(rule, kind)
    for name, check in CHECKS.items():
        try:
            assert check(pattern), name
        except LimitError:
            assert kind == "vast", name
        except RuleError:
            assert name == "census"
