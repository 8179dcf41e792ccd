"""The open tabs, the one that is shown, and those closed lately."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, count

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.jobs import EDIT
from wlgol.app.tab.state import Document
from wlgol.app.tab.tab import Opened, Tab
from wlgol.life.engines.runner import Runner
from wlgol.life.rule import Rule
from wlgol.trees.geometry import Box
from wlgol.view.chrome.window import canvas_box

MAX_CLOSED = 10  # tabs that were closed before these are still under Recent


class Tabs:
    def __init__(
        self, context: Context, first: Sequence[Opened], current: int, runner: Runner, speed: float
    ) -> None:
        self._context = context
        # All tabs share the runner, so only the one that is shown holds an engine's memory.
        self._make_tab = partial(Tab, context, runner=runner, speed=speed)
        canvas = self._canvas(len(first))
        self.open = [self._make_tab(opened, canvas) for opened in first]
        self.current = self.open[current]
        self.closed: list[Tab] = []  # the latest last
        self.on_switch: Callable[[], None] = lambda: None
        self._previewed: Document | None = None  # by the last `preview`; a save replaces it

    @property
    def rules(self) -> list[Rule]:
        """Those of the open tabs, with the current tab's first."""
        return [tab.pattern.rule for tab in (self.current, *self.open)]

    def handlers(self) -> Handlers:
        """The actions on the list of tabs, and those that the current tab carries out."""
        return {
            "new": lambda: self._insert(self._blank_tab()),
            "duplicate-tab": self._duplicate,
            "close-tab": lambda: self.close(self.current),
            "reopen-tab": self._reopen,
            "next-tab": partial(self._cycle, 1),
            "previous-tab": partial(self._cycle, -1),
            "run": lambda: self.current.player.toggle(),
            "step": lambda: self.current.player.step(),
            "back": lambda: self.current.player.step_back(),
            "again": lambda: self.current.player.jump_again(),
            "reset": lambda: self.current.player.reset(),
            "faster": lambda: self.current.player.change_speed(1),
            "slower": lambda: self.current.player.change_speed(-1),
            "limits": lambda: self.current.player.toggle_limits(),
            "trails": lambda: self.current.player.toggle_trails(),
            "undo": lambda: self.current.move_in_history(forwards=False),
            "redo": lambda: self.current.move_in_history(forwards=True),
            "fit-selection": lambda: self.current.fit_selection(),
            "restart": lambda: self.current.restart_generations(),
            "follow": lambda: self.current.toggle_following(),
            "graph": lambda: self.current.toggle_graph(),
        }

    def add(self, opened: Opened, index: int | None = None, show: bool = True) -> None:
        """Put a document in a new tab, by default after the current one.

        If the current tab is blank, the new one takes its place, and so is always shown.
        """
        before = self.current
        tab = self._make_tab(opened, before.viewport.canvas)
        self.open.insert(self.open.index(before) + 1 if index is None else index, tab)
        if show or before.is_blank:
            self.switch_to(tab)
        if before.is_blank:
            self.open.remove(before)
        self.fit_to_window()
        self._context.warn(opened.warnings)

    def preview(self, opened: Opened) -> None:
        """Like `add`, for browsing. It shows a tab that has this already, if there is one.

        Otherwise it takes the place of the last preview, unless that has been edited or saved.
        """
        if twin := next((tab for tab in self.open if tab.holds(opened)), None):
            self.switch_to(twin)
            self._context.say(f"{twin.document.name} is already open")
            return
        last = self._preview_tab()
        self.add(opened, self.open.index(last) if last else None)
        self._previewed = opened.document
        if last is not None and last in self.open:
            self.close(last)

    def unused_name(self, stem: str) -> str:
        """The stem, with a number after it if an open tab but the preview has that name."""
        taken = {tab.document.name for tab in self.open if tab is not self._preview_tab()}
        names = chain([stem], (f"{stem} {number}" for number in count(2)))
        return next(name for name in names if name not in taken)

    def switch_to(self, tab: Tab) -> None:
        if tab is not self.current:
            self.current.hide()
            self.current = tab
            self.fit_to_window()
            tab.show()
            self.on_switch()

    def close(self, tab: Tab) -> None:
        if self.open == [tab]:
            self._insert(self._blank_tab())
        elif tab is self.current:
            self._cycle(-1 if tab is self.open[-1] else 1)
        self.open.remove(tab)
        if not tab.is_blank:
            self.closed = [*self.closed, tab][-MAX_CLOSED:]
        self.fit_to_window()

    def fit_to_window(self) -> None:
        self.current.viewport.configure(self._canvas(len(self.open)), self._context.window.scale)

    def _preview_tab(self) -> Tab | None:
        tab = next((tab for tab in self.open if tab.document is self._previewed), None)
        job = tab and tab.timeline.jobs.current
        return None if tab and (tab.history.is_edited or (job and job.policy is EDIT)) else tab

    def _insert(self, tab: Tab) -> None:
        self.open.insert(self.open.index(self.current) + 1, tab)
        self.switch_to(tab)

    def _blank_tab(self) -> Tab:
        return self._make_tab(Opened.blank(self.current.pattern.rule), self.current.viewport.canvas)

    def _duplicate(self) -> None:
        tab = self.current

        def add_copy() -> None:
            name = self.unused_name(f"{tab.document.name} copy")
            document = Document(name, None, tab.pattern.generation)
            view, speed = tab.viewport.saved_view, tab.player.clock.rate
            self.add(Opened(document, tab.state, view=view, speed=speed))

        if tab.is_blank:
            self._context.say("This tab is empty")
        else:
            tab.timeline.after_edits(add_copy)

    def _reopen(self) -> None:
        if self.closed:
            self._insert(self.closed.pop())
        else:
            self._context.say("No tab has been closed. The library lists earlier work")

    def _cycle(self, step: int) -> None:
        self.switch_to(self.open[(self.open.index(self.current) + step) % len(self.open)])

    def _canvas(self, tab_count: int) -> Box:
        return canvas_box(self._context.window[:2], tab_count > 1, self._context.style)
