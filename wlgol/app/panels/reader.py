"""Panels that are only read: the help, and the information about a pattern."""

from typing import TYPE_CHECKING

from wlgol.app.actions import Keys, manual
from wlgol.app.jobs import Job, JobQueue
from wlgol.app.panels.panel import Panel
from wlgol.app.tab.selection import selected_or_all
from wlgol.app.tab.state import State
from wlgol.events import KeyPressed
from wlgol.formats.text import printable
from wlgol.life.dynamics import Box
from wlgol.view.chrome import numbers, sheet
from wlgol.view.chrome.part import Part, Style
from wlgol.view.chrome.sheet import Entry, Sheet

if TYPE_CHECKING:
    from wlgol.analysis import Identification

MOST_COMMENTS = 200
LONGEST_TEXT = 600
PAGE = 10


class Reader(Panel):
    """It leaves most keys to the app, so that what it describes can be tried while it is open."""

    allowed_drags = ("pan", "select", "move")

    def __init__(self, content: Sheet) -> None:
        self.content = content
        self._first = 0
        self._hidden = 0

    def update(self, canvas: Box, style: Style) -> None:
        self._hidden = sheet.hidden_lines(self.content, canvas, style)

    def part(self, canvas: Box, style: Style) -> Part:
        return sheet.sheet(self.content, self._first, canvas, style)

    def scroll(self, lines: int) -> None:
        self._first = max(0, min(self._first + lines, self._hidden))

    def key(self, event: KeyPressed) -> bool:
        lines = {"up": -1, "down": 1, "pageup": -PAGE, "pagedown": PAGE}.get(event.chord, 0)
        self.scroll(lines)
        return bool(lines and self._hidden)


class Help(Reader):
    def __init__(self, keys: Keys) -> None:
        entries: list[Entry] = []
        for group, rows in manual(keys).items():
            entries += [Entry(group), *(Entry(*row) for row in rows)]
        super().__init__(
            Sheet("Keys", tuple(entries), column_width=320, term_width=96, centred=True)
        )


class Information(Reader):
    """Describes the selection, or else the pattern, as it was when the panel opened."""

    def __init__(self, state: State, jobs: JobQueue) -> None:
        self._state = state
        super().__init__(self._sheet(Entry("Kind", "looking…")))

        def work() -> "Identification":
            from wlgol.analysis import identify

            return identify(selected_or_all(state))

        jobs.submit(lambda: Job("lookup", "Identifying", work, self._identified, self._gave_up))

    def _identified(self, found: "Identification") -> None:
        kind: str = found.kind
        if found.searched is not None:
            kind += f" after {numbers.count(found.searched)} generations"
        settles_at = found.settles_at
        facts = {
            "Kind": kind,
            "Period": found.period and numbers.count(found.period),
            "Moves": found.speed and found.displacement and numbers.position(*found.displacement),
            "Speed": found.speed,
            "Repeats from": settles_at and f"generation {numbers.count(settles_at)}",
            "apgcode": found.apgcode and found.apgcode[:LONGEST_TEXT],
        }
        self.content = self._sheet(*(Entry(term, text) for term, text in facts.items() if text))

    def _gave_up(self, _reason: str) -> None:
        self.content = self._sheet(Entry("Kind", "unknown"))

    def _sheet(self, *identity: Entry) -> Sheet:
        state, pattern = self._state, self._state.pattern
        box = state.selection.box if state.selection else pattern.bbox
        entries = [
            Entry("Selection" if state.selection else "Whole pattern"),
            *identity,
            Entry("Size", numbers.size(box) if box else "no cells"),
            Entry("Generation", numbers.count(pattern.generation)),
            Entry("Rule", str(pattern.rule)),
        ]
        if pattern.comments:
            lines = (printable(line[:LONGEST_TEXT]) for line in pattern.comments[:MOST_COMMENTS])
            entries += [Entry("Comments"), *(Entry(meaning=line or " ") for line in lines)]
        # Comments are usually broken into lines of about seventy characters already.
        width = 480 if any(len(line) > 55 for line in pattern.comments) else 360
        return Sheet(state.document.name, tuple(entries), width, term_width=100, centred=False)
