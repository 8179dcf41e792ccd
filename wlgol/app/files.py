"""Opening patterns in tabs. All reading happens inside jobs."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.effects import ChooseFile
from wlgol.app.jobs import READ, Task
from wlgol.app.storage import Storage
from wlgol.app.tab.tab import Opened
from wlgol.app.tabs import Tabs
from wlgol.errors import PatternError


class Files:
    def __init__(
        self,
        context: Context,
        tabs: Tabs,
        storage: Storage,
        ask_for_member: Callable[[Path, Sequence[str]], None],
    ) -> None:
        self.jobs = context.new_queue(READ)
        self.storage = storage
        self._context, self._tabs, self._ask_for_member = context, tabs, ask_for_member

    def handlers(self) -> Handlers:
        return {"open": self._choose}

    def open_path(self, path: Path) -> None:
        def work() -> Callable[[], None]:
            try:
                return partial(self._tabs.add, self.storage.open(path))
            except PatternError:
                if len(members := self.storage.members(path)) > 1:
                    return partial(self._ask_for_member, path, members)
                raise

        self.jobs.start(Task("Opening", work, lambda then: then()))

    def open(self, load: Callable[[], Opened]) -> None:
        self.read(load, self._tabs.add)

    def read(self, load: Callable[[], Opened], done: Callable[[Opened], None]) -> None:
        self.jobs.start(Task("Opening", load, done))

    def _choose(self) -> None:
        near = self._tabs.current.document.path
        hint = "RLE, plaintext, Life 1.0x, macrocell or MCell; gzipped, zipped or not"
        self._context.request(
            ChooseFile("Open a pattern", False, near, lambda path, _: self.open_path(path), hint)
        )
