"""Each pattern of the library does what its description says."""

import json
import re

import pytest

import wlgol
from wlgol.cli import main
from wlgol.formats import library


def entries_of(*kinds):
    entries = [entry for entry in library.entries() if entry.kind in kinds]
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.name)


def claimed(expression, entry):
    return int(re.search(expression, entry.description)[1])


def test_the_library_is_large_and_every_kind_has_a_test():
    assert len(set(library.names())) == len(library.entries()) >= 40
    tested = {"still life", "oscillator", "spaceship", "gun", "puffer", "methuselah", "replicator"}
    tested |= {"eater", "reflector", "conduit", "circuit", "machine"}
    assert {entry.kind for entry in library.entries()} == tested


@entries_of(*{entry.kind for entry in library.entries()})
def test_a_pattern_loads_by_name_with_its_words(entry):
    pattern = wlgol.load(entry.name)
    assert pattern == library.load(entry.name)
    assert (pattern.rule, pattern.bbox[:2]) == (entry.rule, (0, 0))
    assert entry.title in pattern.comments[0]
    assert entry.description in pattern.comments[1]


@entries_of("still life")
def test_still_lifes(entry):
    pattern = library.load(entry.name)
    assert pattern.advance() == pattern
    for cells in re.findall(r"(\d+) cells", entry.description):
        assert pattern.population == int(cells)


def test_the_eater_eats_a_glider():
    eater = library.load("eater")
    assert (eater | library.load("glider").translate(-6, -6)).advance(40) == eater


def states(pattern, state):
    return wlgol.Pattern.from_cells(cell for cell in pattern.cells() if pattern[cell] == state)


def heading(glider):
    found = wlgol.identify(glider, 4)
    assert found.apgcode == "xq4_153"
    return found.displacement


@entries_of("eater")
def test_eaters(entry):
    eater, glider = library.load(entry.name), library.load("glider")
    assert eater.advance() == eater
    from_above = [
        each.translate(x, -12) for each in (glider, glider.flip_x()) for x in range(-20, 30)
    ]
    eaten = [each for each in from_above if (eater | each).advance(120) == eater]
    assert len(eaten) == claimed(r"(\d+) lanes", entry)


@entries_of("reflector")
def test_reflectors(entry):
    start = library.load(entry.name)
    period = claimed(r"period (\d+)", entry) if "period" in entry.description else 1
    end = start.advance(480)
    reflector, arriving, leaving = start & end, start - end, end - start
    assert [n for n in range(1, period + 1) if reflector.advance(n) == reflector] == [period]
    (dx, dy), (new_dx, new_dy) = heading(arriving), heading(leaving)
    assert {0: 90, -2: 180}[dx * new_dx + dy * new_dy] == claimed(r"(\d+) degrees", entry)

    def survives(gap):
        earlier = arriving.translate(-dx * gap, -dy * gap).advance(3 * gap)
        return ((start | earlier).advance(720) ^ reflector).population == 10

    for gap in map(int, re.findall(r"every (\d+)", entry.description)):
        assert (survives(gap - 1), survives(gap)) == (False, True)


@entries_of("conduit")
def test_conduits(entry):
    start = library.load(entry.name)
    track, signal, place = (states(start, state) for state in (1, 3, 4))
    assert track.advance() == track
    assert (
        place.translate(-place.bbox[0], -place.bbox[1]) in library.load("herschel").orientations()
    )
    end = start.advance(claimed(r"in (\d+) generations", entry))
    assert (track | place) <= states(end, 1) | states(end, 3)
    assert signal.population == (5 if "glider" in entry.description else 7)


@entries_of("circuit")
def test_circuits(entry):
    circuit = library.load(entry.name)
    _, _, width, height = circuit.bbox
    outputs = [
        states(circuit.advance(n), 1).crop(width - 1, 0, 1, height) for n in range(2 * width)
    ]
    assert sum(each.population for each in outputs) == claimed(r"(\d+) of", entry)
    assert states(circuit, 1).population == claimed(r"of (\d+)", entry)


def test_langtons_loop_copies_itself():
    loop = library.load("langtons-loop")
    assert loop.advance(151).crop(11, 0, 15, 10) == loop.translate(11, 0)


def test_von_neumanns_arm_grows():
    arm = library.load("jvn-arm")
    assert [arm.advance(12 * n).bbox[2] for n in range(1, 30)] == list(range(7, 36))


@entries_of("oscillator")
def test_oscillators(entry):
    pattern, period = library.load(entry.name), claimed(r"period (\d+)", entry)
    assert [n for n in range(1, period + 1) if pattern.advance(n) == pattern] == [period]


@entries_of("spaceship")
def test_spaceships(entry):
    found = wlgol.identify(library.load(entry.name))
    assert (found.kind, found.settles_at) == ("spaceship", 0)
    speed, direction = found.speed.split()
    assert speed == re.search(r"\b\d*c(/\d+)?\b", entry.description)[0]
    assert (direction == "diagonal") == ("diagonal" in entry.description)
    for period in re.findall(r"period (\d+)", entry.description):
        assert found.period == int(period)


@entries_of("gun", "puffer")
def test_guns_and_puffers(entry):
    pattern, period = library.load(entry.name), claimed(r"period (\d+)", entry)
    found = wlgol.identify(pattern, 20_000)
    assert (found.kind, found.period) == ("linear growth", period)
    stays = pattern.advance(10 * period).crop(*pattern.bbox) & pattern == pattern
    assert stays == (entry.kind == "gun")


@entries_of("methuselah")
def test_methuselahs(entry):
    lifespan = claimed(r"generation (\d+)", entry)
    phases = [library.load(entry.name).advance(lifespan - 1)]
    for _ in range(25):
        phases.append(phases[-1].advance())
    counts = [(phase.population, (phase & phase.advance(120)).population) for phase in phases]
    assert counts[0] != counts[12]
    assert counts[1:13] == counts[13:25]  # of all cells, and of those that do not fly away
    assert (not phases[1]) == ("vanish" in entry.description)


@entries_of("replicator")
def test_replicators(entry):
    pattern = library.load(entry.name)
    rest = pattern.advance(claimed(r"after (\d+)", entry))
    x, y = next(pattern.cells())
    for _ in range(claimed(r"(\d+) copies", entry)):
        copy_x, copy_y = next(rest.cells())
        rest ^= pattern.translate(copy_x - x, copy_y - y)
    assert not rest


def test_an_unknown_name_is_an_error():
    with pytest.raises(wlgol.PatternError, match="no pattern 'glidre'"):
        library.load("glidre")


def test_the_command_lists_every_name(capsys):
    assert main(["library"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == library.names()
    assert main(["library", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert tuple(library.Entry(**fields) for fields in listed) == library.entries()
