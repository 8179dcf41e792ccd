"""Undo and redo."""

from wlgol.app.tab.state import State
from wlgol.life.pattern import planes_of
from wlgol.store import _store
from wlgol.trees._packing import count_squares
from wlgol.trees._tree import Tree

MOST_STEPS = 4096
# History is worth giving up only if it holds this share of the memory budget.
HEAVY = 0.125


class History:
    def __init__(self, state: State) -> None:
        self.state = state
        self.undoable: list[State] = []
        self.redoable: list[State] = []
        self._step: object = None

    def commit(self, state: State, step: object) -> None:
        """Make a state current. Commits in a row with the same `step` are undone together."""
        if state.now is not self.state.now:  # a change of selection alone is no step
            if step is not self._step:
                self._step = step
                self.undoable.append(self.state)
                self.redoable.clear()
            if len(self.undoable) > MOST_STEPS:
                self._thin()
        self.amend(state)

    def amend(self, state: State) -> None:
        """Make a state current with no step of undo."""
        self.state = state

    def undo(self) -> bool:
        return self._move(self.undoable, self.redoable)

    def redo(self) -> bool:
        return self._move(self.redoable, self.undoable)

    def is_heavy(self) -> bool:
        """Steps of small edits share nearly all their squares, and giving them up gains nothing."""
        needed = _trees([self.state._replace(past=())])
        kept = _trees([self.state, *self.undoable, *self.redoable])
        if kept == needed:
            return False
        usage = _store.usage()
        share_in_use = (count_squares(tuple(kept)) - count_squares(tuple(needed))) / (
            usage.nodes + usage.leaves
        )
        return share_in_use * usage.in_use > HEAVY * usage.budget

    def shed(self) -> None:
        """Give up the older part of what is kept, to free memory."""
        # The first to go are the generations kept for rewinding in states that are not current.
        if any(state.past for state in self.undoable + self.redoable):
            for states in (self.undoable, self.redoable):
                states[:] = [state._replace(past=()) for state in states]
            return
        for states in (self.undoable, self.redoable):
            del states[: (len(states) + 1) // 2]
        past = self.state.past
        self.state = self.state._replace(past=past[(len(past) + 1) // 2 :])

    def _thin(self) -> None:
        """Merge the older half of the steps in pairs. The very first state stays."""
        del self.undoable[1 : MOST_STEPS // 2 : 2]

    def _move(self, source: list[State], target: list[State]) -> bool:
        if not source:
            return False
        target.append(self.state)
        self.amend(source.pop())
        self._step = None
        return True


def _trees(states: list[State]) -> set[Tree]:
    moments = (moment for state in states for moment in (state.start, *state.past, state.now))
    return {tree for moment in moments for tree in planes_of(moment.pattern)}
