"""Scripts and their clients, through one real window on one compositor."""

import os
import re
import signal
import socket
import stat
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import wlgol
from tests.compositors import Sway
from tests.compositors.client import wait_until
from tests.compositors.compositor import ROOT
from tests.window.screen import rgb
from wlgol import Pattern, WindowError
from wlgol.desktop.listener import MOST_CLIENTS
from wlgol.scripting import messages
from wlgol.view.theme import DARK

GLIDER, BLOCK = wlgol.load("glider"), wlgol.load("block")
SETTINGS = 'theme = "dark"\n[keys]\n"script:mine" = "f7"\n'


class Desk:
    """A window, its user's keyboard, and a client in this process."""

    def __init__(self, sway):
        self.sway, self.input = sway, sway.input
        self.scripts = Path(sway.env["XDG_DATA_HOME"]) / "wlgol/scripts"
        self.scripts.mkdir(parents=True)
        settings = Path(sway.env["XDG_CONFIG_HOME"]) / "wlgol/settings.toml"
        settings.parent.mkdir(parents=True)
        settings.write_text(SETTINGS)
        self.app, self.path, self.window = self.start("--rule", "Life")

    def start(self, *arguments):
        app = self.sway.start_wlgol(*arguments)
        (path,) = app.wait_for(lambda: list(self.sway.folder.glob(f"wlgol-{app.pid}-*.socket")))
        return app, path, wlgol.Window(path)

    def write(self, text, name="mine"):
        head = '"""Do my thing.\n\nAt length."""\nimport wlgol\nwindow = wlgol.window()\n'
        (self.scripts / f"{name}.py").write_text(head + textwrap.dedent(text))

    def shows(self, colour, box=None):
        picture = self.sway.screenshot()
        return rgb(colour) in {found for _, found in picture.crop(box).getcolors(1 << 20)}

    def is_asking(self):
        """Whether the frame of a prompt's field is on the screen."""
        return self.shows(DARK.accent, (900, 90, 1200, 160))

    def answer(self, call, *keys):
        """Make a call that leads to a question, and press keys once that is shown."""
        wait_until(lambda: not self.is_asking())
        with ThreadPoolExecutor() as pool:
            result = pool.submit(call)
            wait_until(lambda: result.done() or self.is_asking(), "a question")
            self.input.press(*keys)
            return result.result()

    def run(self, name, pattern, selection, answer=None):
        """What a script makes of a pattern. It must be one step of undo."""
        window = self.window
        window.pattern, window.selection = pattern, selection
        if answer is None:
            window.do(f"script:{name}")
        else:
            self.answer(lambda: window.do(f"script:{name}"), "backspace", *answer, "enter")
        result = window.pattern
        window.do("undo")
        assert window.pattern == pattern
        return result

    def is_free(self):
        """Whether the last script has ended, so that another can run."""
        with suppress(WindowError):
            self.window.do("script:density")
            return True

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(20)
        connection.connect(str(self.path))
        return connection


@pytest.fixture(scope="module")
def shared_desk():
    with Sway() as sway:
        yield Desk(sway)


@pytest.fixture
def desk(shared_desk, monkeypatch):
    """The window is on a new tab. Nothing that a test does may make it complain."""
    for name, value in shared_desk.sway.env.items():
        if name.startswith(("XDG_", "WAYLAND_")):
            monkeypatch.setenv(name, value)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    shared_desk.window.open(Pattern())
    yield shared_desk
    shared_desk.window.do("close-tab")
    assert not [line for line in shared_desk.app.stderr() if "wlgol/desktop" in line]


def solid(left, top, width, height, rule="Life"):
    return Pattern.from_numpy(np.ones((height, width)), rule, (left, top))


def is_running(pid):
    return Path(f"/proc/{pid}").exists() and ") Z " not in Path(f"/proc/{pid}/stat").read_text()


def drift():
    return wlgol.Rule.from_file(ROOT / "tests/data/Drift.rule")


# The interface


def test_patterns_of_any_size_rule_and_state_cross_whole(desk):
    states = np.arange(29 * 29).reshape(29, 29)
    for pattern in (
        Pattern(),
        GLIDER.with_comments(["#N Zoë \udc80", "", "\0"]).with_generation(2**1000),
        wlgol.load("gosper-gun").advance(2**80).translate(-(2**900), 7),
        Pattern.from_numpy(np.random.default_rng(1).integers(0, 2, (3000, 3000))),
        Pattern.from_numpy(states % 29, "JvN29"),
        Pattern.from_numpy(states % 7, "LifeHistory:K60*,60"),
        Pattern.from_cells([(0, 0)], drift()),
        GLIDER.with_rule("B03/S23").advance(),
    ):
        desk.window.pattern = pattern
        back = wlgol.window().pattern
        assert back == pattern
        assert (back.generation, back.comments) == (pattern.generation, pattern.comments)


def test_each_setting_is_a_step_of_undo_and_earlier_generations_can_be_rewound_to(desk):
    window = desk.window
    window.pattern = GLIDER
    window.pattern = GLIDER.advance(100)
    window.pattern = GLIDER.advance(50)
    window.do("back")
    assert (window.pattern, window.pattern.generation) == (GLIDER.advance(49), 49)
    for generation in 50, 100, 0:
        window.do("undo")
        assert window.pattern == GLIDER.advance(generation)


def test_the_selection_a_stamp_and_a_new_tab(desk):
    window = desk.window
    window.pattern = GLIDER
    assert window.selection is None
    window.selection = np.array([0, 2, 2**40, 1])
    assert window.selection == (0, 2, 2**40, 1)
    window.do("clear")
    assert window.pattern.population == 2
    wlgol.show(BLOCK)
    desk.app.wait_for(lambda: desk.app.title() == "• Block – wlgol")
    window.hold(GLIDER)
    desk.input.click(200, 200)
    desk.app.wait_for(lambda: window.pattern.population == 9)
    window.do("cancel")
    window.do("close-tab")
    assert window.pattern.population == 2


def test_mistakes_are_errors_in_the_client(desk):
    with pytest.raises(WindowError, match="no action 'fitt'"):
        desk.window.do("fitt")
    with pytest.raises(WindowError, match="empty"):
        desk.window.hold(Pattern())
    with pytest.raises(WindowError):
        desk.window.selection = 0, 0, 2**5000, 1
    with pytest.raises(TypeError, match="takes a Pattern"):
        wlgol.show("glider")
    for message in "", "\n", 12, "😀" * 100_000:
        desk.window.say(message)
    desk.window.say("")


def test_a_question_is_answered_cancelled_or_withdrawn(desk):
    def ask():
        return desk.window.ask("Shift by", default="0 0")

    assert desk.answer(ask, "enter") == "0 0"
    assert desk.answer(ask, "4", "space", "2", "enter") == "4 2"
    assert desk.answer(ask, "4", "escape") is None
    with desk.connect() as connection:
        messages.send(connection, messages.encoded(messages.Message("ask", ["Why? " * 50, ""])))
        wait_until(desk.is_asking)
    wait_until(lambda: not desk.is_asking())


# Clients that go wrong


def test_bad_clients_change_nothing_and_hold_up_nobody(desk):
    desk.window.pattern = GLIDER
    desk.app.settle()
    descriptors = desk.app.descriptors()
    whole = b"".join(messages.encoded(messages.Message("set-pattern", [], BLOCK)))
    stalled = [desk.connect() for _ in range(MOST_CLIENTS + 8)]
    for index, connection in enumerate(stalled):
        connection.sendall(whole[: len(whole) - 1 - 2 * index])
    for connection in stalled[:16]:  # these die half-way
        connection.close()
    for rubbish in (
        b"GET / HTTP/1.1\r\n\r\n",
        b'wlgol 1\n["set-pattern", [], null, 0, [1000000000000000]]\n',
        b'wlgol 1\n["set-pattern", [], null, 0, []]\n',
        b'wlgol 1\n["set-selection", [1, 2, "3", null], null, 0, []]\n',
        b'wlgol 1\n["do", ["script:\\u0000"], null, 0, []]\n',
        b'wlgol 1\n["fail", ["Oh"], "no script", 0, []]\n',
        b"wlgol 1\n" + b"[" * 70_000,
    ):
        with desk.connect() as connection:
            connection.sendall(rubbish)
            assert messages.receive(connection).verb == "error"
    assert desk.window.pattern == GLIDER
    desk.app.settle()
    for connection in stalled:
        connection.close()
    desk.app.wait_for(lambda: desk.app.descriptors() <= descriptors)


def test_a_client_that_never_reads_its_reply_holds_up_nobody(desk):
    desk.window.pattern = wlgol.load("random:3000x3000")
    with desk.connect() as connection:
        messages.send(connection, messages.encoded(messages.Message("get-pattern", [])))
        connection.recv(1)
        desk.window.pattern = BLOCK
        assert desk.window.pattern == BLOCK


def test_the_socket_is_private_and_listening_wakes_nothing(desk):
    assert stat.S_IMODE(desk.path.stat().st_mode) == 0o600
    desk.app.settle(1.0)


# Finding a window


def test_the_last_used_window_is_chosen_and_a_dead_ones_work_is_recovered(desk):
    desk.window.pattern = GLIDER
    desk.app.settle(0.6)  # or its delayed write could make this window the first to be reopened
    other, path, window = desk.start("block")
    assert wlgol.window().pattern == BLOCK
    desk.write("window.pattern |= wlgol.load('acorn').translate(9, 9)")
    window.do("script:mine")
    edited = window.pattern
    other.settle(0.6)
    other.stop(signal.SIGKILL)
    assert (wlgol.window().pattern, path.exists()) == (GLIDER, False)
    with pytest.raises(WindowError, match="has closed"):
        window.say("Hello")

    other, path, window = desk.start()
    assert (window.pattern, edited.population) == (edited, 11)
    window.do("quit")
    assert (other.wait(), path.exists()) == (0, False)


def test_a_window_is_started_if_there_is_none(desk, monkeypatch, private_home):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(private_home))
    monkeypatch.setenv("XDG_STATE_HOME", str(private_home / "state"))
    with pytest.raises(WindowError, match=r"could not open a window: .*Wayland"):
        wlgol.show(GLIDER)
    monkeypatch.setenv("WAYLAND_DISPLAY", str(desk.sway.folder / desk.sway.env["WAYLAND_DISPLAY"]))
    wlgol.show(GLIDER)
    window = wlgol.window()
    assert window.pattern == GLIDER
    window.do("quit")
    wait_until(lambda: not list(private_home.glob("*.socket")))


# The user's scripts


def test_a_script_runs_from_the_menu_or_its_key_as_one_step_of_undo(desk):
    window = desk.window
    desk.write("""
        window.pattern = window.pattern.translate(10, 0)
        window.do("step")
        window.do("select-all")
        window.do("flip-x")
        window.selection = None
        window.pattern |= wlgol.load("block")
        """)
    expected = GLIDER.translate(10, 0).advance().flip_x() | BLOCK
    window.pattern = GLIDER
    desk.input.press("f10")
    desk.app.settle()
    desk.input.type("my thing")
    for key in "enter", "f7":
        desk.input.press(key)
        desk.app.wait_for(lambda: window.pattern == expected)
        wait_until(desk.is_free)
        window.do("undo")
        assert window.pattern == GLIDER


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("def f():\n    1 / 0\nf()", "mine.py, line 7: ZeroDivisionError: division by zero"),
        ("\nif", "mine.py, line 7: SyntaxError: invalid syntax"),
        ("window.do('script:tile')", "mine.py, line 6: the script mine is still running"),
        ("import os; os._exit(3)", "The script mine ended with status 3"),
    ],
)
def test_an_error_is_shown_with_its_line(desk, text, error):
    desk.window.say("")
    wait_until(lambda: not desk.shows(DARK.error))
    desk.write(text)
    with pytest.raises(WindowError) as raised:
        desk.window.do("script:mine")
    assert str(raised.value) == error
    wait_until(lambda: desk.shows(DARK.error))


def test_esc_stops_even_a_script_that_resists(desk, tmp_path):
    desk.write(f"""
        import os, pathlib, time
        try:
            window.pattern = wlgol.Pattern.from_cells([(os.getpid(), 0)])
            time.sleep(100)
        except KeyboardInterrupt:
            try:
                window.pattern = wlgol.load("block")
            except wlgol.WindowError as error:
                pathlib.Path({str(tmp_path / "said")!r}).write_text(str(error))
            time.sleep(100)
        """)
    desk.input.press("f7")
    pid = desk.app.wait_for(lambda: desk.window.pattern.bbox)[0]
    desk.input.press("escape")
    wait_until(lambda: not is_running(pid))
    assert (tmp_path / "said").read_text() == "the script has been stopped"
    assert desk.window.pattern.population == 1


def test_esc_while_a_script_is_still_starting_prints_nothing(desk):
    desk.write("import time; time.sleep(100)")
    earlier = desk.app.stderr()  # other tests share the window
    for _ in range(3):
        desk.input.press("f7")
        time.sleep(0.04)
        desk.input.press("escape")
        desk.app.settle()
    assert desk.app.stderr() == earlier


def test_esc_ends_a_loop_of_questions(desk):
    desk.write("while True: window.pattern = wlgol.Pattern.from_cells([(0, 0)]); window.ask('?')")
    with ThreadPoolExecutor() as pool:
        run = pool.submit(desk.window.do, "script:mine")
        wait_until(desk.is_asking)
        wait_until(lambda: desk.input.press("escape") or run.done())
    assert str(run.exception()) == "Stopped the script mine"


def test_a_script_keeps_to_its_tab(desk, tmp_path):
    os.mkfifo(tmp_path / "gate")
    desk.write(f"open({str(tmp_path / 'gate')!r}).read(); window.pattern = window.pattern.rotate()")
    desk.window.pattern = GLIDER
    with ThreadPoolExecutor() as pool:
        run = pool.submit(desk.window.do, "script:mine")
        with open(tmp_path / "gate", "w"):
            desk.window.open(BLOCK)
        run.result()
    assert desk.window.pattern == BLOCK
    desk.window.do("close-tab")
    assert desk.window.pattern == GLIDER.rotate()


def test_the_example_in_the_manual(desk):
    (example,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/scripts.md").read_text())
    (desk.scripts / "shift.py").write_text(example)
    assert desk.run("shift", GLIDER, None, ["-", "3", "space", "4"]) == GLIDER.translate(-3, 4)


# The shipped scripts


def test_tile(desk):
    far = GLIDER.translate(99, 0)
    places = Pattern.from_cells((x, y) for x in (-4, 0, 4) for y in (0, 4))
    tiled = desk.run("tile", GLIDER | far, (-5, -1, 14, 8), "1")
    assert tiled == places.convolve(GLIDER) | far
    assert (
        desk.run("tile", BLOCK, (0, 0, 3 * 10**9, 3 * 2**20), "1").population == 4 * 10**9 * 2**20
    )


def test_torus(desk):
    cell = Pattern.from_cells([(100, 50), (104, 53), (0, 0)], drift().on_grid("P300,300"))
    torus = desk.run("torus", cell, (100, 50, 5, 4))
    assert torus == Pattern.from_cells([(-2, -2), (2, 1)], drift().on_grid("T5,4"))


def test_invert(desk):
    assert desk.run("invert", GLIDER, (1, 0, 5, 2)) == GLIDER ^ solid(1, 0, 5, 2)
    assert desk.run("invert", BLOCK, (0, 0, 2**70, 3)).population == 3 * 2**70 - 4
    on_grid = desk.run("invert", BLOCK.with_rule("LifeHistory:P8,8"), (-20, -20, 40, 40))
    assert on_grid.with_rule("Life") == solid(-4, -4, 8, 8) - BLOCK


def test_density(desk):
    def note():
        desk.app.settle()
        return desk.sway.screenshot().crop((0, 560, 1280, 690)).tobytes()

    desk.window.pattern = GLIDER.with_rule("LifeHistory").advance(8)
    desk.window.do("fit")
    desk.window.do("script:density")
    said = note()
    desk.window.say("")
    assert note() != said
    desk.window.say("Density 0.5556: 5 alive in 3 × 3")
    assert note() == said


def test_flood_fill(desk):
    ring = solid(0, 0, 9, 9) - solid(1, 1, 7, 7) | GLIDER.translate(10**9, 10**9)
    assert desk.run("flood-fill", ring, (2, 2, 1, 1)) == ring | solid(0, 0, 9, 9)
    states = np.array([[1, 1, 0, 2], [2, 2, 1, 0], [0, 2, 2, 4]])
    filled = desk.run("flood-fill", Pattern.from_numpy(states, "LifeHistory"), (0, 1, 1, 1), "6")
    assert filled.to_numpy().tolist() == [[1, 1, 0, 2], [6, 6, 1, 0], [0, 6, 6, 4]]
    with pytest.raises(WindowError, match="not closed"):
        desk.run("flood-fill", GLIDER, (0, 0, 1, 1))


def test_replace_all(desk):
    fleet = GLIDER | GLIDER.advance().rotate().translate(20, 0) | BLOCK.translate(40, 0)
    objects = desk.run("replace-all", fleet, GLIDER.bbox, "lwss").objects()
    assert sorted(each.apgcode for each in objects) == ["xq4_6frc", "xq4_6frc", "xs4_33"]
    assert desk.run("replace-all", fleet, GLIDER.bbox, "") == BLOCK.translate(40, 0)


@pytest.mark.parametrize(
    "name", ["tile", "torus", "invert", "density", "flood-fill", "replace-all"]
)
def test_with_nothing_to_work_on_a_shipped_script_says_so(desk, name):
    with pytest.raises(WindowError, match=r"^(Select|There are no cells)"):
        desk.window.do(f"script:{name}")
