"""The stamp in hand, which goes from tab to tab, and the nine stamps on the number keys."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

from wlgol.app.actions import STAMPS, STORES, Handlers
from wlgol.app.context import Context
from wlgol.app.jobs import SNAP, STAMP, Derived, Task
from wlgol.app.tab.clip import Clip, extent_of
from wlgol.app.tab.selection import selected_or_all
from wlgol.app.tab.state import State
from wlgol.app.tabs import Tabs
from wlgol.life.editing import MODES, Mode
from wlgol.life.pattern import Pattern, painted
from wlgol.life.rule import dynamics_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell

LONGEST_NAME = 16  # characters


class Aim(NamedTuple):
    """Where a click would put the stamp. Moving a large clip takes a job, so it has not moved."""

    clip: Clip
    cell: Cell
    cleared: Tree | None = None  # ships that are in its way

    @staticmethod
    def of(cells: Pattern, cleared: Tree | None = None) -> "Aim":
        clip = Clip.of(cells, cells.bbox or (0, 0, 0, 0))
        return Aim(clip, clip.anchor, cleared)

    @property
    def placed(self) -> Clip:
        return self.clip.held_at(*self.cell)

    def beneath(self, pattern: Pattern) -> Pattern:
        return painted(pattern, self.cleared, 0) if self.cleared else pattern

    def laid_on(self, pattern: Pattern, mode: Mode) -> Pattern:
        return self.placed.laid_on(self.beneath(pattern), mode)


class _Snapped(NamedTuple):
    held: Aim
    pattern: Pattern
    fit: Aim | None


def _snapped(held: Aim, pattern: Pattern) -> _Snapped:
    from wlgol.analysis.snapping import snapped

    found = snapped(pattern, held.placed.cells)
    return _Snapped(held, pattern, found and Aim.of(*found))


class Stamp(NamedTuple):
    title: str
    clip: Clip
    key: int | None = None  # the number key that it came from, if any
    pending: tuple[Callable[[Clip], Clip], ...] = ()  # changes that `clip` does not yet have
    snaps: bool = False

    @property
    def part_name(self) -> str:
        """What to call it in a few words on its fate. The title of a paste may be a sentence."""
        return self.title if len(self.title) <= LONGEST_NAME else "stamp"

    def changed_clip(self) -> Clip:
        return reduce(lambda clip, change: change(clip), self.pending, self.clip)


class Stamps:
    def __init__(self, context: Context, tabs: Tabs, on_keys: Sequence[tuple[str, Pattern]]):
        self.held: Stamp | None = None
        self.mode: Mode = "add"
        self.on_keys = list(on_keys)  # titles and patterns, from key 1 on
        self.on_store: Callable[[int], None] = lambda key: None
        self.suggested: Aim | None = None  # by a panel, which then shows in place of the pointer's
        self._snap = Derived[_Snapped](context.new_queue(SNAP), _snapped)
        self._jobs = context.new_queue(STAMP)  # so that turning a stamp never waits for a run
        self._context, self._tabs = context, tabs

    def handlers(self) -> Handlers:
        handlers: Handlers = {"mode": self._next_mode, "snap": self._toggle_snap}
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

    @property
    def is_snapping(self) -> bool:
        """A place that fits would be out of date at the next tick, so a run suspends snapping."""
        return bool(self.held and self.held.snaps) and not self._tabs.current.player.running

    @property
    def finds_no_place(self) -> bool:
        return self.is_snapping and self._snap.value is not None and self._snap.value.fit is None

    def aim(self, cell: Cell | None) -> Aim | None:
        """Where the stamp shows, with the pointer on this cell. A snap may lag behind."""
        held = self.held and cell and Aim(self.held.clip, cell)
        snaps = held and self.is_snapping and not self.suggested
        self._snap.update((held, self._tabs.current.pattern) if snaps else None)
        return self.suggested or (self._snap.value and self._snap.value.fit) or held

    def place(self, cell: Cell) -> None:
        assert self.held is not None
        clip, snaps, shown = self.held.changed_clip, self.is_snapping, self._snap.value

        def aim(pattern: Pattern) -> Aim:
            held = Aim(clip(), cell)
            if not snaps:
                return held
            is_current = shown is not None and shown[:2] == (held, pattern)
            return (shown if shown and is_current else _snapped(held, pattern)).fit or held

        self._place(aim)

    def place_aimed(self, aim: Aim) -> None:
        self._place(lambda _: aim)

    def _place(self, aim: Callable[[Pattern], Aim]) -> None:
        mode, has_cleared = self.mode, False

        def change(pattern: Pattern) -> Pattern:
            nonlocal has_cleared
            has_cleared = bool((found := aim(pattern)).cleared)
            return found.laid_on(pattern, mode)

        def done() -> None:
            if has_cleared:
                self._context.say("The ships that were in its way have been taken out")

        self._tabs.current.edit(change, done)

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
        if (box := extent_of(pattern)) is None:
            self._context.say(f"{title} has no cells", "error")
        else:
            self.held = Stamp(title, Clip.of(pattern, box), key)

    def _toggle_snap(self) -> None:
        if self.held is None:
            self._context.say("Take a stamp first")
            return
        self.held = self.held._replace(snaps=not self.held.snaps)
        if self.held.snaps:
            self._tabs.current.player.pause()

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
