"""Holds the one panel that is open."""

from collections.abc import Callable

from wlgol.app.context import Context
from wlgol.app.panels.panel import Panel


class PanelHost:
    def __init__(self, context: Context) -> None:
        self.current: Panel | None = None
        self.opener: str | None = None  # the action that opened it, and will close it
        self.jobs = context.new_queue()  # the open panel's

    def show(self, make: Callable[[], Panel], opener: str | None = None) -> None:
        self.close()
        self.current, self.opener = make(), opener

    def toggle(self, opener: str, make: Callable[[], Panel]) -> None:
        if self.opener == opener:
            self.close()
        else:
            self.show(make, opener)

    def close(self) -> None:
        panel, self.current, self.opener = self.current, None, None
        self.jobs.cancel_all()
        if panel is not None:
            panel.finish()

    def close_if_finished(self) -> None:
        if self.current is not None and self.current.closed:
            self.close()
