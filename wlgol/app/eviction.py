"""Frees memory for a job that has run out of it, by giving up the heaviest of what is only history.

Patterns share their squares, so a stroke weighs a few hundred bytes however large the pattern is.
Weighing walks every tree, and so is a job itself.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from wlgol.app.jobs import Job, Task
from wlgol.app.tab.history import History, Step
from wlgol.app.tab.state import Moment, State
from wlgol.app.tab.tab import Tab
from wlgol.app.tabs import Tabs
from wlgol.life.pattern import planes_of
from wlgol.store import _store
from wlgol.trees._packing import weigh
from wlgol.trees._tree import Tree

# History is worth giving up only if it holds this share of the memory budget.
HEAVY = 0.125


class Loss(IntEnum):
    """What it costs the user to give something up, least first."""

    OTHER_REWIND = 0  # generations kept for rewinding a step that is not the current one
    READING = 1  # it is on disk, and has to be read back
    REWIND = 2  # generations kept for rewinding now
    WORK = 3  # it has not been stored


class Candidate(NamedTuple):
    moments: tuple[Moment, ...]
    loss: Loss
    give_up: Callable[[], None]


class _TabSnapshot(NamedTuple):
    history: History
    current: Step
    state: State
    others: list[tuple[Step, State]]  # the steps that are in memory, nearest first
    discard: Callable[[], None] | None  # if the tab is closed


def evict_and_retry(job: Job, tabs: Tabs, fail: Callable[[], None]) -> None:
    """If nothing is worth giving up, `fail` is called instead."""
    queue = job.queue
    snapshots = [_snapshot(tab, None) for tab in tabs.open]
    snapshots += [_snapshot(tab, partial(_discard, tabs, tab)) for tab in reversed(tabs.closed)]

    def evict(chosen: list[Candidate]) -> None:
        snapshots.clear()  # they hold what is about to be freed
        if not chosen:
            fail()
            return
        while chosen:
            chosen.pop().give_up()
        queue.retry()

    queue.substitute(Task(job.task.label, partial(_choose, snapshots), evict, job.task.failed))


def _snapshot(tab: Tab, discard: Callable[[], None] | None) -> _TabSnapshot:
    history = tab.history
    steps = (*reversed(history.undoable), *reversed(history.redoable), *history.dropped)
    others = [(step, step.state) for step in steps if step.state is not None]
    return _TabSnapshot(history, history.current, history.state, others, discard)


def _discard(tabs: Tabs, tab: Tab) -> None:
    with suppress(ValueError):  # it has been reopened meanwhile
        tabs.closed.remove(tab)


def _choose(tabs: list[_TabSnapshot]) -> list[Candidate]:
    """Heavy pieces that make up half of the weight, or an eighth if work has to go."""
    needed = [moment for tab in tabs if tab.discard is None for moment in _core(tab.state)]
    candidates = [each for find in (_steps, _rewinds) for tab in tabs for each in find(tab)]
    _, *weights = weigh([_trees(needed), *(_trees(each.moments) for each in candidates)])
    total = sum(weights)
    if total <= HEAVY * _store.usage().budget:
        return []
    # Those that are lighter than this hold less than half of the total between them.
    light = total / len(weights) / 2
    weighed = reversed(list(zip(candidates, weights, strict=True)))
    chosen, freed = [], 0
    for candidate, weight in sorted(weighed, key=lambda pair: pair[0].loss):
        if freed >= total / (8 if candidate.loss is Loss.WORK else 2):
            break
        if weight > light:
            chosen.append(candidate)
            freed += weight
    return chosen


def _steps(tab: _TabSnapshot) -> Iterator[Candidate]:
    if tab.discard is not None:
        loss = Loss.READING if tab.current.stored else Loss.WORK
        yield Candidate(_core(tab.state), loss, tab.discard)
    for index, (step, state) in enumerate(tab.others):
        if step.stored is None:
            yield Candidate(_core(state), Loss.WORK, partial(tab.history.release, step))
        else:
            release = partial(_release_stored, tab.history, tab.others, index)
            yield Candidate(_core(state), Loss.READING, release)


def _release_stored(history: History, steps: list[tuple[Step, State]], first: int) -> None:
    """Farther steps may share the squares that were counted for this one, so they go too."""
    for step, _ in steps[first:]:
        if step.stored is not None:
            history.release(step)


def _rewinds(tab: _TabSnapshot) -> Iterator[Candidate]:
    forget, past = tab.history.forget_moments, tab.state.past
    for index, moment in reversed(list(enumerate(past))):
        # An edit cannot be computed from what came before it, so all of that goes with it.
        moments = past[: index + 1] if moment.pattern is moment.edit else (moment,)
        yield Candidate((moment,), Loss.REWIND, partial(forget, tab.current, moments))
    for step, state in tab.others:
        if state.past:
            yield Candidate(state.past, Loss.OTHER_REWIND, partial(forget, step, state.past))


def _core(state: State) -> tuple[Moment, ...]:
    return state.start, state.now


def _trees(moments: Iterable[Moment]) -> tuple[Tree, ...]:
    trees: set[Tree] = set()
    for pattern, edit, trail in moments:
        trees.update(planes_of(pattern), planes_of(edit), [trail] if trail else ())
    return tuple(trees)
