"""Paints a scene into a free buffer, and commits what changed."""

import time
from functools import partial

from wlgol.desktop.stats import Stats
from wlgol.life.dynamics import Planes
from wlgol.view.painter import Painter, Target
from wlgol.view.scene import Scene
from wlgol.wayland.surface import Surface

_REFRESH_CHECK = 4.0  # seconds between asking when a frame was shown; each answer costs a wake-up


class Presenter:
    def __init__(self, surface: Surface, stats: Stats | None) -> None:
        # The display's interval and the time.monotonic() time of a recent refresh, once known.
        self.refresh: tuple[float, float] | None = None
        self._surface = surface
        self._stats = stats
        self._painter = Painter()
        self._next_refresh_check = 0.0
        self._last_presented = 0.0
        self._steady_rate = 0.0  # the last frame's rate, or 0 once a tick has shown no change

    @property
    def ready(self) -> bool:
        """Whether a frame can be shown now. If not, the loop wakes when one can."""
        return self._surface.ready

    def show(self, scene: Scene, generation: int, rate: float) -> bool:
        """Commit a frame if any pixel would change, and say whether one did. Call when ready.

        The rest is for the statistics; `rate` is ticks a second, or 0 when paused.
        """
        surface, painter, stats = self._surface, self._painter, self._stats
        if scene.size != surface.size:
            return False  # the caller has yet to handle the Configured event
        started = time.monotonic()
        if not painter.prepare(scene) and not surface.reshaped:
            self._steady_rate = 0.0
            return False
        buffer = surface.acquire()
        if buffer.contents is None:
            buffer.contents = Target(buffer.pixels, buffer.width, buffer.height)
        repainted_before = painter.cells_repainted
        damage = painter.paint(buffer.contents)
        painted = time.monotonic()

        if stats or painted >= self._next_refresh_check:
            self._next_refresh_check = painted + _REFRESH_CHECK
            steady_rate = rate if rate == self._steady_rate else 0.0
            surface.ask_when_presented(partial(self._presented, steady_rate))
        self._steady_rate = rate
        surface.commit(buffer, damage)

        if stats:
            if surface.connection.input_time is not None:
                stats.input_shown(time.monotonic() - surface.connection.input_time)
            stats.frame_drawn(painted - started, painter.cells_repainted - repainted_before)
            stats.report_each_second(generation, scene.planes)
        return True

    def finish(self, generation: int, planes: Planes) -> None:
        if self._stats:
            self._stats.report(generation, planes, final=True)

    def _presented(self, rate: float, when: float, interval: float) -> None:
        interval = interval or self._surface.refresh_interval
        self.refresh = (interval, when) if interval else None
        if self._stats:
            gap = when - self._last_presented if rate and self._last_presented else None
            self._stats.frame_presented(gap, interval, rate)
        self._last_presented = when
