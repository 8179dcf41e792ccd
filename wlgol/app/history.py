"""Undo and redo."""

from wlgol.app.state import State

MOST_STEPS = 4096


class History:
    def __init__(self, state: State) -> None:
        self.state = state
        self.undoable: list[State] = []
        self.redoable: list[State] = []
        self.left: list[State] = []  # the last states of documents, until recovery takes them
        self._step: object = None

    @property
    def can_shed(self) -> bool:
        return bool(self.undoable or self.redoable or self.state.past)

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
        if state.document is not self.state.document:
            self.left.append(self.state)
        self.state = state

    def undo(self) -> bool:
        return self._move(self.undoable, self.redoable)

    def redo(self) -> bool:
        return self._move(self.redoable, self.undoable)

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
