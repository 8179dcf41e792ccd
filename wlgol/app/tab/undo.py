"""The actions that move through a tab's history."""

from functools import partial

from wlgol.app.context import Context
from wlgol.app.jobs import Job
from wlgol.app.tab.state import State
from wlgol.app.tab.tab import Tab


def move_in_history(context: Context, tab: Tab, forwards: bool) -> None:
    history, verb = tab.history, "redo" if forwards else "undo"

    def plan() -> Job[State] | None:
        if (step := history.next_step(forwards)) is None:
            context.say(f"Nothing to {verb}")
        elif step.state is not None:
            history.move(forwards, step.state)
        else:
            assert step.stored is not None
            # As an edit, it is not cancelled by the next press of the same key.
            label = f"{verb.capitalize()}ing"
            job = Job("edit", label, step.stored, partial(history.move, forwards))
            job.does_io = True
            return job
        return None

    tab.player.pause()
    tab.timeline.interrupt(plan)
