"""Building with parts that snap. An action is a key, a click, or a word typed into a search."""

import pytest

import wlgol
from tests.app.driver import Driver
from wlgol.life.pattern import occupied, planes_of
from wlgol.view.chrome.text import NORMAL, measure

GLIDER, BLOCK, GUN = map(wlgol.load, ("glider", "block", "gosper-gun"))

# A string is a key, a list is a word to type, and a pair is a click on that cell.
GUN_REFLECTOR_EATER = (
    *("5", (18, 4), "/", ["buckaroo"], "shift+enter", "n", (60, 43)),
    *("8", "n", (17, 79)),
)
POND = "1", (1, 1), (20, 18, "hover"), "shift+n", ["pond"], "enter"
LOOP = "1", (1, 1), "/", ["snark"], "shift+enter", "n", (34, 27), (4, 70), (-38, 36), (-6, -8)


def builder(*actions, pattern=None):
    user = Driver(pattern, size=(1120, 900), cell_size=4)
    return act(user, *actions)


def act(user, *actions):
    for action in actions:
        if isinstance(action, tuple):
            user.move(user.at(*action[:2]))
            if action[2:] != ("hover",):
                user.drag(action)
        elif isinstance(action, list):
            user.type(*action)
        else:
            user.press(action)
    return user


def status(user):
    return user.app.composer._status(user.app.layout.hover).outcome


def shown(user):
    return set(user.scene().overlays.preview.cells())


def test_a_gun_a_reflector_and_an_eater_in_ten_actions():
    user = builder(*GUN_REFLECTOR_EATER[:-1])
    user.move(user.at(*GUN_REFLECTOR_EATER[-1]))
    assert status(user) == "Eater survives, period 30"
    act(user, GUN_REFLECTOR_EATER[-1])
    assert (len(GUN_REFLECTOR_EATER), wlgol.identify(user.pattern).period) == (10, 30)


def test_a_loop_of_four_snarks_in_ten_actions():
    user = builder(*LOOP[:-1])
    user.move(user.at(*LOOP[-1]))
    said, lanes = status(user), user.scene().overlays.trail
    found = wlgol.identify(act(user, LOOP[-1]).pattern)
    assert (len(LOOP), user.pattern.population) == (10, 4 * 52 + 5)
    assert (found.kind, said) == ("oscillator", f"Snark survives, period {found.period}")
    assert max(lanes.bbox[2:]) < 120
    assert not any(occupied(user.pattern.advance(n)) - lanes for n in range(0, 600, 37))


def test_a_pond_is_found_by_name_even_if_enter_comes_before_the_list():
    user = builder(*POND[:3])
    user.held_jobs = []
    act(user, *POND[3:]).release_jobs()
    assert (wlgol.identify(user.pattern).name, user.pattern.population) == ("pond", 10)
    assert act(user, "ctrl+z").pattern == GLIDER


def test_a_small_window_says_the_whole_outcome():
    user = act(Driver(size=(640, 480)), "5", (0, 0), "8", "n", (12, 14, "hover"))
    (area,) = (area for area in user.app.layout.status.part.hit_areas if area.target == "outcomes")
    assert status(user) == "Eater survives, period 30"
    assert area.box[2] >= measure(status(user), NORMAL)


def test_the_list_shows_the_highlighted_placement_and_the_status_bar_agrees():
    user = builder("1", pattern=GLIDER)
    user.move(user.at(20, 18))
    panel = act(user, "shift+n", ["loaf"]).app.panels.current
    cells = wlgol.Pattern.from_cells(shown(user))
    assert (panel.choices[0].row.title, status(user)) == ("loaf", "loaf")
    assert wlgol.identify(GLIDER | cells).name == "loaf"
    user.picture()
    assert shown(act(user, "escape")) == set(GLIDER.translate(19, 17).cells())


@pytest.mark.parametrize("chord", ["n", "shift+n"])
def test_both_keys_need_a_stamp(chord):
    user = builder(chord)
    assert ("Take a stamp" in user.message, user.app.panels.current) == (True, None)


def test_with_no_place_near_it_says_so_and_the_stamp_stays_under_the_pointer():
    user = builder("8", pattern=GLIDER)
    user.move(user.at(-40, 40))
    free = shown(user)
    assert shown(act(user, "n")) == free
    assert "nowhere near" in user.app.composer._message(None).text


def test_a_click_snaps_though_the_search_has_not_finished():
    user = builder("8", "n", pattern=GLIDER)
    user.held_jobs = []
    user.drag((24, 18))
    assert not next(job for job in user.held_jobs if job.policy.thread == "snap").policy.restarts
    user.release_jobs()
    assert user.pattern.advance(200) == user.pattern - GLIDER != wlgol.Pattern()


def test_ships_that_make_room_are_tinted_and_undo_brings_them_back():
    user = builder("8", "n", pattern=GUN.advance(300))
    user.move(user.at(60, 43))
    tinted = set(user.scene().overlays.selection.cells())
    before = user.cells
    assert before - act(user, (60, 43)).cells <= tinted <= before
    assert "taken out" in user.message
    assert act(user, "ctrl+z").cells == before


def test_aids_that_are_off_start_no_jobs_and_a_run_starts_no_forecasts():
    def threads():
        jobs = {job.policy.thread for job in user.held_jobs}
        user.release_jobs()
        user.held_jobs = []
        return jobs & {"snap", "lane", "ghost"}

    user = builder(pattern=GUN)
    user.held_jobs = []
    user.move(user.at(60, 43))
    assert not threads()
    act(user, "8")
    assert threads() == {"lane"}
    act(user, "n")
    assert threads() == {"snap"}
    assert user.session.deadline is None
    act(user, "enter")
    threads()
    for _ in range(5):
        user.wait(0.06)
        assert not threads()


def test_lanes_start_at_a_gun_and_end_at_an_eater():
    user = builder("5")
    user.move(user.at(18, 4))
    assert user.scene().overlays.trail.contains(*[*GUN.advance(2000).cells()][-1])
    act(user, (18, 4), "8", "n").move(user.at(60, 43))
    assert user.scene().overlays.trail.bbox[2] < 64


def test_the_ghost_goes_to_any_generation():
    user = builder("alt+a", ["1e9"], "enter", pattern=GLIDER)
    assert user.scene().overlays.ghost == occupied(GLIDER.advance(10**9))
    act(user, "alt+a", ["x"], "enter", "ctrl+u", ["504"], "enter", "pageup")
    assert user.scene().overlays.ghost == occupied(GLIDER.advance(512))


def test_with_the_ghost_a_stamp_that_will_not_survive_is_red():
    user = builder("8", "a", pattern=GLIDER)
    theme = user.app.context.theme
    user.move(user.at(20, 21))
    assert "survives" not in status(user)
    assert user.scene().canvas.theme.preview == theme.error
    assert act(user, "n").scene().canvas.theme == theme


@pytest.mark.parametrize("name", ["fx77", "wireworld-xor"])
def test_a_stamp_shows_the_states_that_it_will_place(name):
    rule = wlgol.load(name).rule
    user = builder("/", [name], "shift+enter", pattern=wlgol.Pattern(rule))
    user.move(user.at(0, 0))
    planes, plain = user.scene().planes, user.scene().overlays.preview
    user.picture()
    assert (planes[0] | plain, *planes[1:]) == planes_of(act(user, (0, 0)).pattern)


def test_a_conduits_output_shows_under_a_rule_without_marks():
    user = builder("/", ["fx77"], "shift+enter")
    user.move(user.at(0, 0))
    assert user.scene().overlays.ghost.population == 7


def test_previous_phase_takes_a_whole_salvo_back():
    salvo = GLIDER | GLIDER.flip_x().translate(12, 1)
    user = builder("ctrl+a", *["ctrl+shift+space"] * 9, pattern=salvo)
    assert user.pattern.advance(9) == salvo != user.pattern


def test_backspace_goes_past_the_start_as_an_edit_that_can_be_undone():
    user = builder("space", *["backspace"] * 4, pattern=GLIDER | BLOCK.translate(9, 9))
    assert (user.pattern.advance(3), user.pattern.generation) == (GLIDER | BLOCK.translate(9, 9), 0)
    earliest = user.pattern
    assert act(user, "space", "ctrl+r").pattern == earliest
    assert act(user, *["ctrl+z"] * 5).pattern == GLIDER | BLOCK.translate(9, 9)
    user = builder("backspace", pattern=wlgol.load("r-pentomino"))
    assert (user.pattern, "Nothing before" in user.message) == (wlgol.load("r-pentomino"), True)
