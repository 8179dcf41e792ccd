from functools import partial
from itertools import combinations

import pytest

import wlgol
from tests.app.driver import Driver
from wlgol.app.actions import ACTIONS
from wlgol.app.context import Maximise, Request, Resize
from wlgol.app.storage import LibraryItem
from wlgol.app.tab.tab import Opened
from wlgol.view.chrome import numbers
from wlgol.view.chrome.picker import ALTERNATIVE, DELETE
from wlgol.view.chrome.sprites import label
from wlgol.view.chrome.text import NORMAL, SMALL
from wlgol.view.chrome.window import MINIMUM_SIZE
from wlgol.view.theme import THEMES


def test_every_action_has_a_handler():
    assert set(Driver().app.handlers) == set(ACTIONS)


def test_no_two_actions_share_a_key():
    keys = [key for action in ACTIONS.values() for key in action.keys]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize("scale", [1, 1.5, 2])
@pytest.mark.parametrize("width", [MINIMUM_SIZE[0], 480, 700, 1000, 1300])
@pytest.mark.parametrize("decorated", [True, False])
def test_everything_stays_inside_the_window_and_buttons_do_not_overlap(width, scale, decorated):
    size = round(width * scale), round(MINIMUM_SIZE[1] * scale)
    far = wlgol.load("gosper-gun").advance(2**80)
    user = Driver(far, size=size, scale=scale, decorated=decorated)
    buttons = [area.box for area in user.app.pointer.hit_areas if area.box[1] < 40 * scale]
    assert all(a[0] + a[2] <= b[0] for a, b in combinations(sorted(buttons), 2))
    assert all(map(user.button, ["run", "step", "faster", "menu", *["close"] * (not decorated)]))
    for chord in ("p", "ctrl+a", "1", "?", "/", "ctrl+l", "ctrl+g", "f1", "f10", "ctrl+i"):
        user.press(chord)
        scene = user.scene()
        boxes = [(x, y, sprite.width, sprite.height) for x, y, sprite in scene.layers]
        boxes += [(x, y, len(text) * g.width, g.height) for x, y, text, g in scene.readouts]
        assert all(0 <= x <= size[0] - w and 0 <= y <= size[1] - h for x, y, w, h in boxes), chord


def test_every_button_has_a_tooltip_beside_its_bar():
    user = Driver("glider")
    bare = len(user.scene().layers)
    for area in user.app.pointer.hit_areas:
        if area.target is not None:
            user.move(user.button(area.target))
            assert ACTIONS[area.target].keys
            assert len(user.scene().layers) == bare + 1
            assert not 100 < user.scene().layers[-1].y < 500


def test_buttons_do_what_their_keys_do():
    user = Driver("glider")
    for target in ("step", "step", "back", "faster", "grid", "stamp-2", "run"):
        user.click(target)
    assert (user.pattern.generation, user.tab.player.clock.rate) == (1, 30)
    assert (user.app.context.grid_lines, user.app.tools.stamps.held.key) == (False, 2)
    assert user.tab.player.running


def test_the_menu_offers_what_a_narrow_toolbar_has_folded():
    user = Driver(size=MINIMUM_SIZE)
    assert not user.button("stamp-5")
    user.click("menu")
    user.type("gosper")
    user.click(0)
    assert (user.app.tools.stamps.held.key, user.app.panels.current) == (5, None)


def test_the_library_searches_opens_and_hands_out_stamps():
    user = Driver()
    user.answer("/", "PULSAR")
    assert user.pattern == wlgol.load("pulsar")
    user.press("/")
    user.type("glider")
    user.click(ALTERNATIVE)
    assert (user.app.tools.stamps.held.title, user.pattern) == ("Glider", wlgol.load("pulsar"))


def test_recent_work_is_deleted_only_on_a_second_request_if_it_was_edited():
    deleted = []
    item = LibraryItem("", "Recent", "", partial(Opened.blank, "Life"), on_top=True)
    recent = [
        item._replace(title=name, delete=partial(deleted.append, name), edited=name != "seen")
        for name in ("seen", "drawn", "kept")
    ]
    user = Driver(recent=lambda: recent)
    user.press("/")
    user.hold("delete", 5)
    user.press("delete", "down", "up", "delete")
    assert (deleted, user.app.panels.current.is_error) == (["seen"], True)
    user.click(DELETE)
    assert (deleted, user.app.panels.current.choices[0].row.title) == (["seen", "drawn"], "kept")
    user.press("down", "delete", "delete")
    assert len(deleted) == 2


def test_typing_in_a_panel_does_not_reach_the_canvas():
    user = Driver("glider")
    user.press("ctrl+g")
    user.type("g1 -/")
    user.press("home", "delete", "end", "backspace", "tab")
    user.paste("x\ny\n")
    assert user.app.panels.current.field.text == "1 -x y"
    assert (user.app.context.grid_lines, user.app.tools.stamps.held) == (True, None)
    assert user.pattern.generation == 0


def test_information_identifies_the_selection_and_shows_comments():
    glider = wlgol.loads("#C Found in 1969\nbo$2bo$3o!")
    user = Driver(glider | wlgol.load("blinker").translate(0, -9))
    user.drag((-1, -1), (4, 4), shift=True)
    user.press("i")
    facts = dict(user.app.panels.current.content.entries)
    assert (facts["Kind"], facts["Speed"]) == ("spaceship", "c/4 diagonal")
    assert (facts["apgcode"], facts[""]) == ("xq4_153", "Found in 1969")


def test_the_toolbar_is_the_title_bar_where_the_compositor_draws_none():
    user = Driver(size=(1400, 600), decorated=False)
    user.wait(9)
    for point in [(1050, 24), (1050, 24), (1398, 598), (700, 1)]:
        user.drag_pixels(point)
    user.click("close")
    assert user.effects == [Request.MOVE, Maximise(True), Resize("se"), Resize("n")]
    assert not user.is_open
    user = Driver(size=(1400, 600), decorated=False, fullscreen=True)
    assert not user.button("close")


def contrast(first, second):
    """As WCAG 2 defines it."""

    def luminance(colour):
        channels = [(colour >> shift & 255) / 255 for shift in (16, 8, 0)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_has_readable_contrast(theme):
    for ink in (theme.text, theme.muted, theme.accent, theme.error, theme.held):
        assert min(contrast(ink, theme.bar), contrast(ink, theme.raised)) >= 4.5
    assert contrast(theme.cell, theme.background) >= 4.5


@pytest.mark.parametrize("size", [(1, 1), (30, 500), (120, 300), (500, 20), (200, 90)])
def test_a_tiling_compositor_may_ignore_the_minimum_size(size):
    user = Driver("pulsar", size=size)
    user.press("ctrl+t", "ctrl+tab")
    for chord in (
        "p",
        "ctrl+a",
        "i",
        "?",
        "escape",
        "/",
        "ctrl+l",
        "escape",
        "f",
        "t",
        "space",
        *("s", "c", "ctrl+i", "escape", "shift+s", "escape", "ctrl+e"),
    ):
        user.press(chord)
        assert user.picture().size == size


def test_the_theme_switch_wins_over_the_desktop():
    user = Driver()
    user.press("shift+d")
    user.app.follow_desktop_theme(dark=True)
    assert user.app.context.theme == THEMES["light"]


def test_the_status_bar_shows_what_is_on_and_a_click_turns_it_off():
    user = Driver("glider")
    user.press("t", "h", "a")
    for action in ("follow", "trails", "ghost"):
        user.click(action)
        assert not user.button(action)


def test_coordinates_stay_in_a_narrow_window():
    user = Driver("gosper-gun", size=(640, 480))
    user.press("ctrl+a", "enter")
    user.wait(1.1)
    user.move((20, 100))
    position = label(
        numbers.position(*user.app.pointer.hover.cell),
        SMALL,
        THEMES["dark"].muted,
        user.app.context.style,
    )
    assert position in [layer.sprite for layer in user.scene().layers]


def test_the_status_bar_shows_the_hand_tool_and_a_click_leaves_it():
    user = Driver("glider")
    user.press("f5")
    (area,) = (area for area in user.app.layout.status.part.hit_areas if area.target == "draw")
    user.drag_pixels((area.box[0] + 5, area.box[1] + 5))
    assert user.app.tools.drag_mode == "draw"


def test_a_long_name_is_whole_if_the_folded_fields_leave_room_for_it():
    user = Driver("jvn-arm", size=(580, 480))
    user.move(user.at(0, 0))
    style = user.app.context.style
    whole = label("under construction 1 (1)", NORMAL, style.theme.text, style)
    assert whole in [layer.sprite for layer in user.scene().layers]
