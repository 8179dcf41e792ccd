"""The small prompts: for a generation, a step, a place, a move, a state, and a new soup."""

import re
from collections.abc import Callable
from functools import partial

from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Field, Picker
from wlgol.app.tab.tab import Opened
from wlgol.errors import LimitError
from wlgol.formats.soup import symmetric_soup
from wlgol.formats.symmetries import SYMMETRIES
from wlgol.life.counts import parse_generations
from wlgol.life.pattern import assemble
from wlgol.life.rule import dynamics_of
from wlgol.trees._tree import Tree
from wlgol.view.chrome import numbers
from wlgol.view.chrome.picker import Row
from wlgol.view.palette import state_colours

DEFAULT_SIDE, DEFAULT_PERCENT = 64, 50
LARGEST_STEP = 10**18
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


class GenerationPrompt(Picker):
    def __init__(self, app: Workspace) -> None:
        self._player, self._generation = app.tab.player, app.tab.pattern.generation
        self._player.pause()
        self._target: Callable[[int], int] | None = None
        super().__init__("Go to a generation", "1000, 1e9, 2^40, +30 or -30")

    def refresh(self) -> None:
        text = self.field.text.strip()
        sign = {"+": 1, "-": -1}.get(text[:1], 0)
        digits = text[1:] if sign else text
        self._target, self.is_error = None, False
        self.remark = "Afterwards, Tab goes as far again"
        if not digits:
            return
        try:
            number = parse_generations(digits)
        except (ValueError, LimitError) as error:
            self.remark, self.is_error = str(error), True
            return
        self._target = (lambda here: here + sign * number) if sign else (lambda _: number)
        self.remark = f"Generation {numbers.count(max(self._target(self._generation), 0))}"

    def accept_text(self) -> None:
        if self._target is not None:
            self.closed = True
            self._player.last_jump = self._target(self._generation) - self._generation
            self._player.go(self._target)


class StepPrompt(Picker):
    def __init__(self, app: Workspace) -> None:
        self._player = app.tab.player
        self._size: int | None = None
        field = Field(str(self._player.step_size), selected=True)
        super().__init__("Generations in a step", "30, 1e3 or 2^10", field)

    def refresh(self) -> None:
        self._size, self.remark = None, "A run shows only whole steps, and its speed is in steps"
        try:
            if 1 <= (size := parse_generations(self.field.text.strip() or "1")) <= LARGEST_STEP:
                self._size = size
            else:
                self.remark = "Give a number from 1 to 1e18"
        except (ValueError, LimitError) as error:
            self.remark = str(error)
        self.is_error = self._size is None

    def accept_text(self) -> None:
        if self._size is not None:
            self.closed = True
            self._player.set_step_size(self._size)


class _PairPrompt(Picker):
    """Asks for an x and a y. `verb` says what `accept` does with them."""

    def __init__(self, title: str, verb: str, accept: Callable[[int, int], None]) -> None:
        self._verb, self._accept = verb, accept
        self._place: list[int] = []
        super().__init__(title, "120, -45")

    def refresh(self) -> None:
        text = self.field.text.replace("−", "-").strip(" ()[]")
        parts = re.split(" *[,;] *| +", text) if text else []
        self._place, self.is_error = [], False
        self.remark = "x grows to the right and y downwards; 1e9 and 2^40 work too"
        try:
            place = [_coordinate(part) for part in parts if part not in ("", "-")]
        except (ValueError, LimitError) as error:
            self.remark, self.is_error = str(error), True
            return
        if len(place) > 2:
            self.remark, self.is_error = "Give two numbers, with no commas inside them", True
        elif len(place) == 2:
            self._place, self.remark = place, f"Enter {self._verb} {numbers.position(*place)}"

    def accept_text(self) -> None:
        if self._place:
            self.closed = True
            self._accept(*self._place)


class PlacePrompt(_PairPrompt):
    def __init__(self, app: Workspace) -> None:
        def go(x: int, y: int) -> None:
            app.tab.viewport.centre_on(x, y)
            app.tools.cursor.cell = app.tools.cursor.cell and (x, y)

        super().__init__("Go to x, y", "goes to", go)


class MovePrompt(_PairPrompt):
    def __init__(self, app: Workspace) -> None:
        super().__init__("Move by dx, dy", "moves it by", app.tools.move)
        if not app.tools.has_subject():
            self.closed = True


def _coordinate(text: str) -> int:
    return -parse_generations(text[1:]) if text[0] == "-" else parse_generations(text)


class StatePicker(Picker):
    def __init__(self, app: Workspace) -> None:
        rule, theme, pencil = app.tab.pattern.rule, app.context.theme, app.tools.pencil
        dynamics = dynamics_of(rule)
        colours = state_colours(theme, rule.states, dynamics.colours)
        icons = dict(enumerate(dynamics.icons.for_side(16), 1)) if dynamics.icons else {}

        def row(n: int) -> Row:
            title = dynamics.state_name(n) or f"State {n}"
            return Row(title, str(n), swatch=colours[n], icon=icons.get(n))

        self.options = [Choice(row(n), partial(pencil.choose, n)) for n in range(1, rule.states)]
        super().__init__("State to draw", "A name or a number")
        self.highlighted = pencil.state - 1
        self.first = max(0, self.highlighted - 2)

    def refresh(self) -> None:
        super().refresh()
        text = self.field.text.strip()
        self.choices = sorted(self.choices, key=lambda choice: choice.row.aside != text)
        self.remark = "" if self.choices else "No state has that name"


class SoupPrompt(Picker):
    def __init__(self, app: Workspace) -> None:
        rule = app.tab.pattern.rule
        self._name, self._rule, self._files = app.tabs.unused_name("Soup"), rule, app.files
        grid = rule.grid
        width, height = (side or DEFAULT_SIDE for side in (grid[1:3] if grid else (0, 0)))
        self._size = width, height
        self._last = app.bookmark.soups  # by grid, since a size suits only the grid that it was for
        text, row = self._last.get(grid, (f"{width}x{height} {DEFAULT_PERCENT}%", 0))
        field = Field(text, selected=True)
        super().__init__("New soup", "A size and a density, such as 200x100 30%", field)
        self.highlighted, self.first = row, max(0, row - 2)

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
        rule = self._rule
        self._last[rule.grid] = self.field.text, self.highlighted or 0
        self._files.preview(lambda: Opened.unsaved(assemble([soup(symmetry)], rule), self._name))


def _describe(symmetry: str) -> str:
    group = SYMMETRIES[symmetry].group
    return _GROUPS[group] + ("" if symmetry == group else _CENTRES[symmetry[-1]])
