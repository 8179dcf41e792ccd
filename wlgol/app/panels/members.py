"""The patterns of a zip that holds several, to choose the one to open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Picker, matches
from wlgol.formats.text import printable
from wlgol.view.chrome.picker import Row


class MemberPicker(Picker):
    def __init__(self, archive: Path, members: Sequence[str], app: Workspace) -> None:
        self._all = [
            Choice(
                Row(printable(member)), partial(app.files.open_path, Path(f"{archive}/{member}"))
            )
            for member in members
        ]
        super().__init__("Open from a zip", "Type to search")
        self.remark = f"{printable(archive.name)} holds {len(members):,} patterns"

    def refresh(self) -> None:
        self.choices = [each for each in self._all if matches(self.field.text, each.row.title)]
        self.highlighted = 0 if self.choices else None
