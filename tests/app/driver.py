"""Drives the app with plain events and a fake clock, and paints it into a buffer of its own."""

from PIL import Image

import wlgol
from wlgol import events
from wlgol.app.app import App
from wlgol.app.composer import Composer
from wlgol.app.effects import Copy
from wlgol.app.files import Opened, open_source
from wlgol.app.jobs import Job
from wlgol.app.settings import Settings
from wlgol.app.state import State
from wlgol.desktop.workers import EXPECTED
from wlgol.events import Button
from wlgol.life.engines.runner import Runner
from wlgol.view.painter import Painter, Target


class Driver:
    def __init__(self, pattern=None, size=(1120, 600), settings=None, shelves=tuple, **options):
        if pattern is None:
            opened = Opened.blank("Life")
        elif isinstance(pattern, wlgol.Pattern):
            opened = Opened(State.opened(pattern, "test"))
        else:
            opened = pattern if isinstance(pattern, Opened) else open_source(pattern)
        runner = Runner(options.pop("engine", "auto"))
        cell_size = options.pop("cell_size", None)
        window = events.Configured(*size, **options)
        self.app = App(opened, window, settings or Settings(), runner, shelves, cell_size)
        self.composer = Composer(self.app)
        self.now = 0.0
        self.effects = []
        self.held_jobs = None  # set to a list to keep jobs from running until `release_jobs`
        self._painter, self._target_size = Painter(), None
        self.scene()

    # What it shows

    @property
    def pattern(self):
        return self.app.state.pattern

    @property
    def cells(self):
        return set(self.pattern.cells())

    @property
    def selection(self):
        return self.app.state.selection and self.app.state.selection.box

    @property
    def message(self):
        return self.app.workspace.message and self.app.workspace.message.text

    @property
    def clipboard(self):
        return [effect.text for effect in self.effects if isinstance(effect, Copy)][-1]

    def scene(self):
        scene = self.composer.scene()
        return self.composer.scene() if self._carry_out() else scene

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
        """The middle of the topmost spot with this target, or None."""
        for spot in reversed(self.app.pointer.spots):
            if spot.target == target:
                left, top, width, height = spot.box
                return left + width // 2, top + height // 2
        return None

    def at(self, x, y):
        """The window position of the middle of a cell."""
        viewport = self.app.viewport
        px, py = viewport.camera.pixel_of(x, y)
        half = viewport.camera.cell_px / 2
        return px + half, py + half + viewport.canvas[1]

    # What a user does

    def send(self, *sent):
        for event in sent:
            self.app.handle(event)
            self.composer.invalidate()
            self._carry_out()
            self.scene()

    def wait(self, seconds):
        self.now += seconds
        self.app.keep_time(self.now)
        self._carry_out()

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

    def paste(self, text):
        self.send(events.Pasted(text if isinstance(text, bytes) else text.encode()))

    # What the desktop does

    def release_jobs(self):
        self.app.workspace.effects.extend(self.held_jobs)
        self.held_jobs = None
        self._carry_out()

    def _carry_out(self):
        workspace = self.app.workspace
        had_effects = bool(workspace.effects)
        while workspace.effects:
            effect = workspace.effects.popleft()
            if not isinstance(effect, Job):
                self.effects.append(effect)
            elif self.held_jobs is not None:
                self.held_jobs.append(effect)
            elif not effect.cancelled:
                self._run(effect)
        return had_effects

    def _run(self, job):
        try:
            result = job.work()
        except EXPECTED as error:
            failure = error.with_traceback(None)
        else:
            job.queue.finish(result)
            if not job.is_tick:
                self.composer.invalidate()
            return
        self.app.workspace.fail(job, failure)
        self.composer.invalidate()
