"""The actions that move through a tab's history, and giving history up when memory runs out."""

from collections.abc import Sequence

from wlgol.app.context import Context
from wlgol.app.tab.tab import Tab


def move_in_history(context: Context, tab: Tab, forwards: bool) -> None:
    def plan() -> None:
        if not (tab.history.redo if forwards else tab.history.undo)():
            context.say(f"Nothing to {'redo' if forwards else 'undo'}")

    tab.player.pause()
    tab.timeline.interrupt(plan)


def shed_history(tabs: Sequence[Tab]) -> bool:
    """Give up some history to free memory. Returns False if none is worth giving up."""
    for tab in tabs:
        if tab.history.is_heavy():
            tab.history.shed()
            return True
    return False
