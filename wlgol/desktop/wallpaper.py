"""Runs a wallpaper on every output.

Unlike the window's, this clock follows the frame callbacks: an output that asks for no frames gets
no ticks, and when none asks, nothing wakes.
"""

import time
from collections.abc import Callable

from wlgol.app.clock import Clock
from wlgol.app.wallpaper import WallpaperPattern
from wlgol.desktop.loop import Loop
from wlgol.desktop.portal import Portal
from wlgol.desktop.presenter import Presenter
from wlgol.desktop.stats import Stats
from wlgol.events import CloseRequested
from wlgol.life.pattern import planes_of
from wlgol.view.theme import DARK, LIGHT, Theme
from wlgol.wayland.background import Background, require_layer_shell
from wlgol.wayland.connection import Connection

_WAIT_FOR_PORTAL = 0.2  # seconds
_MOST_LATENESS = 0.25  # seconds. A later tick means that the output was covered; none are made up.


class _Screen:
    def __init__(
        self, surface: Background, content: WallpaperPattern, rate: float, stats: Stats | None
    ) -> None:
        self.surface = surface
        self.content = content
        self._presenter = Presenter(surface, stats)
        self._clock = Clock(rate)
        self._theme: Theme | None = None

    def update(self, now: float, theme: Theme) -> float | None:
        """Tick and draw if it is time, and say when it next will be."""
        surface, content, clock = self.surface, self.content, self._clock
        stale = surface.reshaped or theme is not self._theme
        if not stale and (clock.deadline is None or now < clock.deadline):
            return clock.deadline
        if not surface.ready:
            return None
        if stale:
            self._theme = theme
            content.lay_out(surface.size, surface.scale, theme)
        clock.follow(self._presenter.refresh)
        if clock.deadline is None or now > clock.deadline + _MOST_LATENESS:
            clock.start(now)
        if ticks := clock.take(now):
            content.advance(ticks)
        shown = self._presenter.show(content.scene(), content.pattern.generation, clock.rate)
        if content.at_rest:
            clock.stop()
        elif not shown:
            surface.commit_nothing()  # for its frame callback, which stops when it is covered
        return clock.deadline


class Wallpaper:
    def __init__(
        self,
        make_content: Callable[[], WallpaperPattern],
        rate: float,
        theme: Theme | None,
        stats: Stats | None,
    ) -> None:
        """With no `theme`, the wallpaper follows the desktop's."""
        self._make_content = make_content
        self._rate = rate
        self._theme = theme
        self._stats = stats
        self._screens: dict[int, _Screen] = {}  # by the name of the output

    def run(self) -> None:
        with Connection() as connection, Loop(connection) as loop:
            require_layer_shell(connection)
            if self._theme is None:
                Portal(loop).watch_colour_scheme(self._follow_desktop)
                loop.call_at(time.monotonic() + _WAIT_FOR_PORTAL, self._default_theme)
            connection.output_watchers.append(lambda: self._follow_outputs(connection))
            self._follow_outputs(connection)
            try:
                deadline = None
                while not any(type(event) is CloseRequested for event in loop.wait(deadline)):
                    deadline = self._update()
            finally:
                self._report()

    def _update(self) -> float | None:
        if self._theme is None:  # the portal has yet to answer, and a wrong guess would flash
            return None
        now = time.monotonic()
        deadlines = [screen.update(now, self._theme) for screen in self._screens.values()]
        return min(filter(None, deadlines), default=None)

    def _follow_desktop(self, dark: bool | None) -> None:
        self._theme = LIGHT if dark is False else DARK

    def _default_theme(self) -> None:
        self._theme = self._theme or DARK

    def _follow_outputs(self, connection: Connection) -> None:
        for name, screen in list(self._screens.items()):
            if name not in connection.outputs or screen.surface.closed:
                self._screens.pop(name).surface.destroy()
        for name, output in connection.outputs.items():
            if name not in self._screens:
                surface, content = Background(connection, output), self._make_content()
                self._screens[name] = _Screen(surface, content, self._rate, self._stats)

    def _report(self) -> None:
        if self._stats:
            contents = (screen.content for screen in self._screens.values())
            pattern = (next(contents, None) or self._make_content()).pattern
            self._stats.report(pattern.generation, planes_of(pattern), final=True)
