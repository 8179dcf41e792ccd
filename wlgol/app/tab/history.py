"""Undo and redo."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from wlgol.app.tab.state import Moment, Selection, State

MOST_STEPS = 4096


@dataclass(eq=False)
class Step:
    """A state that undo or redo can return to. It is in memory, on disk, or both."""

    state: State | None
    stored: Callable[[], State] | None = None  # reads it back, and so may run only in a job


class History:
    def __init__(self, state: State, is_edited: bool = False) -> None:
        self.state = state
        self.current = Step(state)
        self.undoable: list[Step] = []
        self.redoable: list[Step] = []  # the next to be redone is last
        self.dropped: list[Step] = []  # out of undo's reach, and waiting to be stored
        self.is_edited = is_edited  # it has had an edit at any time, undone or not
        self.revision = 0  # rises whenever another edit becomes the current one
        self.storage: object = None  # where recovery keeps it
        # The selection before the last gesture that chose another, while the cells are as then.
        self.lost_selection: Selection | None = None
        self._gesture: object = None
        self._selecting: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self.undoable or self.lost_selection)

    def commit(self, state: State, gesture: object) -> None:
        """Make a state current. Commits in a row with the same `gesture` are undone together."""
        # A change of selection alone is no step.
        if gesture is not self._gesture and state.now is not self.state.now:
            self._gesture = gesture
            self._drop(self.redoable[::-1])
            self.redoable.clear()
            self.undoable.append(self.current)
            self.current = Step(state)
            if len(self.undoable) > MOST_STEPS:
                self._thin()
        self.amend(state)

    def amend(self, state: State) -> None:
        """Make a state current with no step of undo."""
        self.is_edited |= state.now.edit is not self.state.now.edit
        self._show(state)
        self.current.stored = None

    def select(self, selection: Selection | None, gesture: object) -> None:
        """This is no step, and so keeps redo. Yet the next undo brings the old selection back."""
        if gesture is not self._selecting and selection != self.state.selection:
            self._selecting, self.lost_selection = gesture, self.state.selection
        self.amend(self.state._replace(selection=selection))

    def checkpoint(self, gesture: object) -> Callable[[], None]:
        """Call before a gesture. Returns a call that takes it back, leaving nothing to redo."""
        state, step, redoable = self.state, self.current, list(self.redoable)
        is_edited, lost_selection, earlier = self.is_edited, self.lost_selection, self._gesture

        def take_back() -> None:
            if self._gesture is gesture and self.undoable[-1:] == [step]:
                self.current, self.redoable[:] = self.undoable.pop(), redoable
                self.dropped[:] = (each for each in self.dropped if each not in redoable)
                self.amend(state)
                self.is_edited, self._gesture = is_edited, earlier
            elif self._selecting is gesture:
                kept = state.selection if self.state.now is state.now else state.settled_selection
                self.amend(self.state._replace(selection=kept))
            if self.state.now is state.now:
                self.lost_selection = lost_selection

        return take_back

    def step_at(self, distance: int) -> Step:
        """The step that is so many redos away, or undos if `distance` is negative."""
        return (self.redoable if distance > 0 else self.undoable)[-abs(distance)]

    def move(self, distance: int, state: State) -> None:
        """Undo or redo. `state` is that of the step at `distance`."""
        source, target = self.undoable, self.redoable
        if distance > 0:
            source, target = target, source
        for _ in range(abs(distance)):
            target.append(self.current)
            self.current = source.pop()
        self._show(state)
        self._gesture = None

    def release(self, step: Step) -> None:
        """Free a step's memory. Unless the step is on disk, that is the end of it."""
        if step is self.current:
            return
        if step.stored is not None:
            step.state = None
            return
        for steps in (self.undoable, self.redoable, self.dropped):
            if step in steps:
                steps.remove(step)

    def forget_moments(self, step: Step, moments: Collection[Moment]) -> None:
        """Free generations that a step keeps for rewinding."""
        if (state := step.state) is not None:
            unwanted = set(map(id, moments))
            past = tuple(moment for moment in state.past if id(moment) not in unwanted)
            step.state = state._replace(past=past)
            if step is self.current:
                self.state = step.state

    def _show(self, state: State) -> None:
        if state.now is not self.state.now:
            self.lost_selection = None
        self.revision += state.now.edit is not self.state.now.edit
        self.state = self.current.state = state

    def _thin(self) -> None:
        """Merge the older half of the steps in pairs. The very first state stays."""
        every_other = slice(1, MOST_STEPS // 2, 2)
        self._drop(self.undoable[every_other])
        del self.undoable[every_other]

    def _drop(self, steps: list[Step]) -> None:
        self.dropped += (step for step in steps if step.stored is None)
