"""The prompt for a new soup: a size, a density, and a symmetry from the list."""

import re
from collections.abc import Callable
from functools import partial

from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Field, Picker
from wlgol.app.tab.tab import Opened
from wlgol.formats.soup import symmetric_soup
from wlgol.formats.symmetries import SYMMETRIES
from wlgol.life.pattern import assemble
from wlgol.trees._tree import Tree
from wlgol.view.chrome.picker import Row

DEFAULT_SIDE, DEFAULT_PERCENT = 64, 50

_RECIPE = r"(?:([1-9]\d{0,8})(?: *[x×*] *([1-9]\d{0,8}))?(?:[ ,:]+|$))?(?:(\d*\.?\d+) *(%?))?"
_GROUPS = {
    "C1": "No symmetry",
    "C2": "Half turn",
    "C4": "Quarter turns",
    "D2_+": "One mirror",
    "D2_x": "One diagonal mirror",
    "D4_+": "Two mirrors",
    "D4_x": "Two diagonal mirrors",
    "D8": "Every turn and mirror",
}
_CENTRES = {"1": ", centred on a cell", "2": ", centred on an edge", "4": ", centred on a corner"}


class SoupPrompt(Picker):
    def __init__(self, app: Workspace) -> None:
        rule = app.tab.pattern.rule
        self._name, self._rule, self._files = app.tabs.unused_name("Soup"), rule, app.files
        grid = rule.grid
        width, height = (side or DEFAULT_SIDE for side in (grid[1:3] if grid else (0, 0)))
        self._size = width, height
        field = Field(f"{width}x{height} {DEFAULT_PERCENT}%", selected=True)
        super().__init__("New soup", "A size and a density, such as 200x100 30%", field)

    def refresh(self) -> None:
        self.choices, self.is_error = (), True
        self.remark = "Give a size and a density up to 100%, such as 200x100 30%"
        found = re.fullmatch(_RECIPE, self.field.text.strip().lower(), re.ASCII)
        percent = float(found[3]) if found and found[3] else DEFAULT_PERCENT
        percent *= 100 if found and not found[4] and percent < 1 else 1  # 0.3 is 30%
        if found is None or percent > 100:
            self.highlighted = None
            return
        width, height = (int(found[1]), int(found[2] or found[1])) if found[1] else self._size
        soup = partial(symmetric_soup, width, height, percent / 100)
        self.choices = [
            Choice(Row(_describe(name), name), partial(self._open, soup, name))
            for name in SYMMETRIES
        ]
        self.highlighted, self.is_error = self.highlighted or 0, False
        self.remark = f"{width:,} × {height:,} cells, {percent:g}% of them alive, in a new tab"

    def _open(self, soup: Callable[[str], Tree], symmetry: str) -> None:
        self._files.open(lambda: Opened.unsaved(assemble([soup(symmetry)], self._rule), self._name))


def _describe(symmetry: str) -> str:
    group = SYMMETRIES[symmetry].group
    return _GROUPS[group] + ("" if symmetry == group else _CENTRES[symmetry[-1]])
