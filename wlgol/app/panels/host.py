"""Holds the one panel that is open."""

from collections.abc import Callable

from wlgol.app.context import Context
from wlgol.app.panels.panel import Panel


class PanelHost:
    def __init__(self, context: Context) -> None:
        self.current: Panel | None = None
        self.opener: str | None = None  # the action that opened it, and will close it
        self.jobs = context.new_queue()  # the open panel's

    def show(self, panel: Panel) -> None:
        self.close()
        self.current = panel

    def toggle(self, opener: str, make: Callable[[], Panel]) -> None:
        was_open = self.opener == opener
        self.close()
        if not was_open:
            self.current, self.opener = make(), opener

    def close(self) -> None:
        self.jobs.cancel()
        self.current = self.opener = None
