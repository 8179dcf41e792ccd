"""A rule's icons, from its @ICONS section to the pixels of a picture."""

import pytest

import wlgol
from wlgol import Pattern, Rule
from wlgol.life.rule import dynamics_of
from wlgol.view.theme import DARK, LIGHT

HEAD = "@RULE Dots\n@TABLE\nn_states:4\nneighborhood:Moore\nsymmetries:none\n"
COLOURS = "@COLORS\n1 255 0 0\n2 0 255 0\n3 255 255 0\n"


def xpm(colour, *rows):
    lines = f"{len(rows[0])} {len(rows)} 2 1", ". c #000000", f"A c {colour}", *rows
    return "XPM\n/* a remark */\n" + "".join(f'"{line}"\n' for line in lines)


@pytest.fixture
def cells(tmp_path):
    def with_icons(section):
        (tmp_path / "Dots.rule").write_text(f"{HEAD}{COLOURS}@ICONS\n{section}")
        return Pattern.from_numpy([[1, 2, 3]], Rule.from_file(tmp_path / "Dots.rule"))

    return with_icons


def quarters(pattern, x, theme="dark", size=21):
    """The colours at the top left and the bottom right of a cell."""
    picture = wlgol.to_image(pattern, cell_size=size, box=(x, 0, 1, 1), theme=theme)
    return [int.from_bytes(picture.getpixel((at, at))) for at in (size // 4, size * 3 // 4)]


@pytest.mark.parametrize("size", [9, 21, 400])
def test_grey_icons_take_the_colour_of_their_state_and_the_last_serves_the_rest(cells, size):
    pattern = cells(xpm("#FFFFFFFFFFFF", "A.", "..", "..", ".A"))
    shown = [quarters(pattern, x, size=size) for x in range(3)]
    empty = DARK.background
    assert shown == [[0xFF0000, empty], [empty, 0x00FF00], [empty, 0xFFFF00]]


def test_coloured_icons_keep_their_colours_and_in_the_light_theme_their_background(cells):
    pattern = cells(xpm("#FFFF80", "A.", ".."))
    assert quarters(pattern, 1) == [0xFFFF80, DARK.background]
    assert quarters(pattern, 1, "light") == [0xFFFF80, 0x303030]


def test_the_nearest_size_is_used_and_small_cells_are_plain(cells):
    small = xpm("#FFFFFF", *["A" * 8] * 4, *["." * 8] * 4)
    pattern = cells(small + xpm("#FFFFFF", *["." * 30] * 15, *["A" * 30] * 15))
    assert quarters(pattern, 0, size=9) == [0xFF0000, DARK.background]
    assert quarters(pattern, 0, size=40) == [DARK.background, 0xFF0000]
    assert quarters(pattern, 0, size=7) == [0xFF0000, 0xFF0000]


@pytest.mark.parametrize("name", ["circles", "diamonds", "hexagons", "triangles"])
def test_a_named_set_leaves_a_corner_empty(cells, name):
    picture = wlgol.to_image(cells(f"\n{name}\n"), cell_size=33, box=(0, 0, 1, 1))
    assert int.from_bytes(picture.getpixel((31, 2))) == DARK.background
    assert int.from_bytes(picture.getpixel((14, 19))) == 0xFF0000


@pytest.mark.parametrize(
    "section", ["", "squares", "XPM", 'XPM\n"999 99999 1 1"', xpm("#FFFFFF", "AA", "A")]
)
def test_icons_that_cannot_be_used_are_ignored(cells, section):
    assert quarters(cells(section), 0) == [0xFF0000, 0xFF0000]


@pytest.mark.parametrize("rule", ["JvN29", "Nobili32", "Hutton32"])
def test_von_neumanns_arrows_point_where_their_states_do(rule):
    for state in range(9, 25):
        arrow = Pattern.from_numpy([[state]], rule)
        icon, turned = (
            dynamics_of(arrow.rule).icons.for_side(9)[each[0, 0] - 1]
            for each in (arrow, arrow.rotate(-1))
        )
        assert (icon.turns, turned) == ((state - 9) % 4, icon._replace(turns=(state - 8) % 4))


def test_a_table_with_no_colours_takes_the_themes(tmp_path):
    (tmp_path / "Dots.rule").write_text(HEAD)
    pattern = Pattern.from_numpy([[1]], Rule.from_file(tmp_path / "Dots.rule"))
    assert (quarters(pattern, 0)[0], quarters(pattern, 0, "light")[0]) == (DARK.cell, LIGHT.cell)
