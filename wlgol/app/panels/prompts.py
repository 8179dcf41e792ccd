"""The small prompts: for a generation, a step, the ghost, a place, a move, a state and a soup."""

import re
from collections.abc import Callable
from functools import partial

from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Field, Picker, Prompt, Reading
from wlgol.app.tab.tab import Opened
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


class GenerationPrompt(Prompt):
    def __init__(self, app: Workspace) -> None:
        self._player, self._generation = app.tab.player, app.tab.pattern.generation
        self._player.pause()
        super().__init__("Go to a generation", "1000, 1e9, 2^40, +30 or -30")

    def read(self, text: str) -> Reading:
        sign = {"+": 1, "-": -1}.get(text[:1], 0)
        if not (digits := text[1:] if sign else text):
            return "Afterwards, Tab goes as far again", None
        number = parse_generations(digits)

        def target(here: int) -> int:
            return here + sign * number if sign else number

        def go() -> None:
            self._player.last_jump = target(self._generation) - self._generation
            self._player.go(target)

        return f"Generation {numbers.count(max(target(self._generation), 0))}", go


class StepPrompt(Prompt):
    def __init__(self, app: Workspace) -> None:
        self._player = app.tab.player
        field = Field(str(self._player.step_size), selected=True)
        super().__init__("Generations in a step", "30, 1e3 or 2^10", field)

    def read(self, text: str) -> Reading:
        if not 1 <= (size := parse_generations(text or "1")) <= LARGEST_STEP:
            raise ValueError("Give a number from 1 to 1e18")
        remark = "A run shows only whole steps, and its speed is in steps"
        return remark, partial(self._player.set_step_size, size)


class GhostPrompt(Prompt):
    def __init__(self, app: Workspace) -> None:
        self._show = app.tools.overlays.show_ghost
        super().__init__("How far ahead the ghost is", "504, 1e6 or 2^20")

    def read(self, text: str) -> Reading:
        if distance := parse_generations(text.removeprefix("+") or "0"):
            return f"{numbers.count(distance)} generations on", partial(self._show, distance)
        return "A number of generations, from 1 up", None


class _PairPrompt(Prompt):
    """Asks for an x and a y. `verb` says what `use` does with them."""

    def __init__(self, title: str, verb: str, use: Callable[[int, int], None]) -> None:
        self._verb, self._use = verb, use
        super().__init__(title, "120, -45")

    def read(self, text: str) -> Reading:
        parts = re.split(" *[,;] *| +", text.replace("−", "-").strip(" ()[]"))
        place = [_coordinate(part) for part in parts if part not in ("", "-")]
        if len(place) > 2:
            raise ValueError("Give two numbers, with no commas inside them")
        if len(place) < 2:
            return "x grows to the right and y downwards; 1e9 and 2^40 work too", None
        return f"Enter {self._verb} {numbers.position(*place)}", partial(self._use, *place)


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
