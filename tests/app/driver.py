"""Drives the real Session with plain events, on a fake desktop, and paints what it shows."""

from PIL import Image

import wlgol
from tests.app import fakes
from wlgol import events
from wlgol.app.app import App
from wlgol.app.context import Copy
from wlgol.app.settings import Settings
from wlgol.app.tab.tab import Opened
from wlgol.desktop.disk import Disk
from wlgol.desktop.session import Desktop, Session
from wlgol.events import Button
from wlgol.life.engines.runner import Runner
from wlgol.view.painter import Painter, Target


def normalised(pattern):
    left, top, _, _ = pattern.bbox
    return pattern.translate(-left, -top)


def _opened(pattern):
    if pattern is None:
        return Opened.blank("Life")
    if isinstance(pattern, wlgol.Pattern):
        return Opened.of(pattern, "test")
    return pattern if isinstance(pattern, Opened) else Disk().open(pattern)


def _reraise(error):
    raise error


class Driver:
    """Opens a tab for each pattern. Other options are those of `events.Configured`."""

    checks_layouts = False  # conftest.py turns this on; the benchmarks leave it off

    def __init__(
        self,
        *patterns,
        size=(1120, 600),
        settings=None,
        recent=tuple,
        library=tuple,
        engine="auto",
        cell_size=None,
        current=0,
        recovery=fakes.NoRecovery,
        report_bug=_reraise,
        **options,
    ):
        self.now = 0.0
        self.effects = []
        self.is_open = True
        self.disk = Disk()
        self.disk.list_recent, self.disk.list_library = recent, library
        window, first = events.Configured(*size, **options), list(map(_opened, patterns or [None]))
        self.app = App(window, first, settings or Settings(), Runner(engine), self.disk, current)
        if cell_size is not None:
            self.tab.frame(cell_size)
        self.desktop = Desktop(
            fakes.FakeLoop(),
            fakes.fake_window(self.effects.append),
            fakes.FakePresenter(),
            fakes.FakePortal(),
            lambda: self.now,
            fakes.ThreadlessWorkers,
            recovery,
            report_bug,
        )
        self.session = Session(self.app, self.desktop)
        self.dialogs = self.desktop.portal.dialogs
        self._painter, self._target_size = Painter(), None
        self.turn()

    # What it shows

    @property
    def tab(self):
        return self.app.tabs.current

    @property
    def pattern(self):
        return self.tab.pattern

    @property
    def cells(self):
        return set(self.pattern.cells())

    @property
    def selection(self):
        return self.tab.state.selection and self.tab.state.selection.box

    @property
    def message(self):
        return self.app.context.message and self.app.context.message.text

    @property
    def clipboard(self):
        return [effect.text for effect in self.effects if isinstance(effect, Copy)][-1]

    def scene(self):
        """The last that the session has presented."""
        return self.desktop.presenter.scene

    def frame(self):
        """Paint, and return the damage: none if no pixel would change."""
        scene = self.scene()
        if scene.size != self._target_size:
            self._target_size = width, height = scene.size
            self.pixels = bytearray(4 * width * height)
            self._target = Target(self.pixels, width, height)
        return self._painter.paint(self._target) if self._painter.prepare(scene) else []

    def picture(self):
        self.frame()
        return Image.frombytes("RGB", self._target_size, bytes(self.pixels), "raw", "BGRX")

    def button(self, target):
        """The middle of the topmost area with this target, or None."""
        for area in reversed(self.app.pointer.hit_areas):
            if area.target == target:
                left, top, width, height = area.box
                return left + width // 2, top + height // 2
        return None

    def at(self, x, y):
        """The window position of the middle of a cell."""
        viewport = self.tab.viewport
        px, py = viewport.camera.pixel_of(x, y)
        half = viewport.camera.cell_px / 2
        return px + half, py + half + viewport.canvas[1]

    # What a user does

    def send(self, *sent):
        for event in sent:
            self.turn(event)

    def wait(self, seconds):
        self.now += seconds
        self.turn()
        if self.checks_layouts and self.is_open:  # a tick skips the layout, and must miss nothing
            assert self.app.layout == self.app.composer.layout(self.app.slow_job)

    def press(self, *chords):
        self.send(*(events.KeyPressed(chord, chord * (len(chord) == 1)) for chord in chords))

    def hold(self, chord, repeats):
        self.send(events.KeyPressed(chord), *[events.KeyPressed(chord, repeat=True)] * repeats)

    def type(self, text):
        self.send(*(events.KeyPressed(character.lower(), character) for character in text))

    def answer(self, chord, text):
        """Open a prompt, type into it and press Enter."""
        self.press(chord)
        self.type(str(text))
        self.press("enter")

    def move(self, point):
        self.send(events.PointerMoved(*point))

    def drag_pixels(self, start, *points, button=Button.LEFT, shift=False):
        self.send(events.PointerMoved(*start), events.ButtonPressed(button, shift))
        self.send(*(events.PointerMoved(*point) for point in points), events.ButtonReleased(button))

    def drag(self, *cells, **options):
        self.drag_pixels(*(self.at(*cell) for cell in cells), **options)

    def click(self, target):
        self.drag_pixels(self.button(target))

    def touch(self, *moments):
        """At each moment, a list of where the fingers are. None is one that has lifted."""
        for points in moments:
            self.send(events.Touched({n: point for n, point in enumerate(points) if point}))

    def swipe(self, *points):
        self.touch(*([point] for point in points), [])

    def paste(self, text):
        self.send(events.Pasted(text if isinstance(text, bytes) else text.encode()))

    # What the desktop does

    def turn(self, *sent):
        """A turn of the loop, and another after any callbacks, as the real loop would wake."""
        calls = self.desktop.loop.calls
        self.is_open = self.session.turn(list(sent))
        while calls and self.is_open:
            while calls:
                calls.popleft()()
            self.is_open = self.session.turn([])

    @property
    def held_jobs(self):
        """Set it to a list to keep jobs from running until `release_jobs`."""
        return self.session.workers.held

    @held_jobs.setter
    def held_jobs(self, jobs):
        self.session.workers.held = jobs

    def release_jobs(self):
        self.app.context.effects.extend(self.held_jobs)
        self.held_jobs = None
        self.turn()

    def save_as(self, path):
        self.press("ctrl+shift+s")
        self.dialogs[-1].done(path)
        self.turn()
