"""The stamp in hand, which goes from tab to tab, and the nine stamps on the number keys."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

from wlgol.app.actions import STAMPS, STORES, Handlers
from wlgol.app.context import Context
from wlgol.app.jobs import STAMP, Task
from wlgol.app.tab.clip import Clip
from wlgol.app.tab.selection import selected_or_all
from wlgol.app.tab.state import State
from wlgol.app.tabs import Tabs
from wlgol.life.editing import MODES, Mode
from wlgol.life.pattern import Pattern
from wlgol.life.rule import dynamics_of
from wlgol.trees.geometry import Cell


class Stamp(NamedTuple):
    title: str
    clip: Clip
    key: int | None = None  # the number key that it came from, if any
    pending: tuple[Callable[[Clip], Clip], ...] = ()  # changes that `clip` does not yet have

    def changed_clip(self) -> Clip:
        return reduce(lambda clip, change: change(clip), self.pending, self.clip)


class Stamps:
    def __init__(self, context: Context, tabs: Tabs, on_keys: Sequence[tuple[str, Pattern]]):
        self.held: Stamp | None = None
        self.mode: Mode = "add"
        self.on_keys = list(on_keys)  # titles and patterns, from key 1 on
        self.on_store: Callable[[int], None] = lambda key: None
        self._jobs = context.new_queue(STAMP)  # so that turning a stamp never waits for a run
        self._context, self._tabs = context, tabs

    def handlers(self) -> Handlers:
        handlers: Handlers = {"mode": self._next_mode}
        for key, (take, store) in enumerate(zip(STAMPS, STORES, strict=True), 1):
            handlers[take.name] = partial(self._take_key, key)
            handlers[store.name] = partial(self._store, key)
        return handlers

    def take(self, title: str, pattern: Pattern, warnings: tuple[str, ...] = ()) -> None:
        """Hold a pattern that was pasted or opened, with a warning if its rule differs."""
        here, there = self._tabs.current.pattern.rule, pattern.rule
        mine, theirs = (dynamics_of(rule.base.on_grid(None)) for rule in (here, there))
        if mine != theirs:
            warnings += (f"{title} is in {there}, but the rule here is {here}",)
        elif there.has_marks and not here.has_marks:
            self._context.say("Only its live cells will be placed, unless you turn marks on")
        self._context.warn(warnings)
        self._hold(title, pattern)

    def drop(self) -> None:
        self.held = None
        self._jobs.cancel()

    def place(self, cell: Cell) -> None:
        assert self.held is not None
        clip, mode = self.held.changed_clip, self.mode
        self._tabs.current.edit(lambda pattern: clip().held_at(*cell).laid_on(pattern, mode))

    def transform(self, change: Callable[[Clip], Clip]) -> None:
        assert self.held is not None
        self.held = self.held._replace(pending=(*self.held.pending, change))
        self._jobs.submit(self._plan_change)

    def nudge(self, dx: int, dy: int) -> None:
        """Move the stamp from under the pointer, by holding it at another cell."""
        self.transform(
            lambda clip: clip._replace(anchor=(clip.anchor[0] - dx, clip.anchor[1] - dy))
        )

    def _store(self, key: int) -> None:
        tab = self._tabs.current

        def stored(pattern: Pattern) -> None:
            if pattern:
                self.on_keys[key - 1] = f"From {tab.document.name}", pattern
                self.on_store(key)
            else:
                self._context.say("The selection is empty")

        def plan(state: State) -> Task[Pattern] | None:
            if state.selection is None:
                self._context.say("Select something to put on the key")
            return state.selection and Task("Copying", partial(selected_or_all, state), stored)

        tab.read_into(self._jobs, plan)

    def _take_key(self, key: int) -> None:
        self._hold(*self.on_keys[key - 1], key)

    def _hold(self, title: str, pattern: Pattern, key: int | None = None) -> None:
        if (box := pattern.bbox) is None:
            self._context.say(f"{title} has no cells", "error")
        else:
            self.held = Stamp(title, Clip.of(pattern, box), key)

    def _next_mode(self) -> None:
        self.mode = MODES[(MODES.index(self.mode) + 1) % len(MODES)]
        if self.held is None:
            self._context.say(f"Stamps and pastes will {self.mode}")

    def _plan_change(self) -> Task[Clip] | None:
        if (stamp := self.held) is None or not stamp.pending:
            return None

        def done(clip: Clip) -> None:
            if (held := self.held) is not None and held.clip is stamp.clip:
                self.held = held._replace(clip=clip, pending=held.pending[len(stamp.pending) :])

        return Task("Editing", stamp.changed_clip, done, lambda _: done(stamp.clip))
