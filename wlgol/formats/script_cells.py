"""Adds the cells that a LifeViewer script pastes at generation 0, or makes at random.

They must be added once only. So the commands that have been carried out leave the comments, and a
file that is written with such commands still in it gets the comment `CELLS_ARE_COMPLETE`.
"""

import re
import zlib
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import zip_longest
from random import Random

from wlgol import watch
from wlgol.errors import WlgolError
from wlgol.formats import rle, viewer_script
from wlgol.formats.soup import soup
from wlgol.formats.source import Source
from wlgol.formats.viewer_script import CELLS_ARE_COMPLETE, SOUP_COMMANDS, Command, Word
from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Planes
from wlgol.life.orientation import IDENTITY, SQUARE, Orientation
from wlgol.life.pattern import assemble, planes_of
from wlgol.life.rule import LIFE, dynamics_of
from wlgol.trees._tree import Tree

# The work that a script may ask for, in cells pasted. The slowest that was tried took 5 seconds.
MAX_WORK = 1 << 21
_CELL_STEPS_PER_WORK = 256  # running a cell for a generation is that much cheaper than pasting one
_LONGEST_SOUP_SIDE = 1024

_TRANSFORMS = {
    "IDENTITY": IDENTITY,
    "FLIP": SQUARE.turns[2],
    "FLIPX": SQUARE.flip_x,
    "FLIPY": SQUARE.flip_y,
    "SWAPXY": Orientation(0, 1, 1, 0),
    "SWAPXYFLIP": Orientation(0, -1, -1, 0),
    "RCW": SQUARE.turns[1],
    "RCCW": SQUARE.turns[3],
}
# A mode is four binary digits, which say whether a cell in the paste's box is alive afterwards if
# it is in neither, only the pattern, only the paste, or both. These names are in that order.
_MODE_NAMES = "ZERO AND 0010 X/COPY NOT Y XOR OR NOR XNOR NOTY 1011 NOTX 1101 NAND ONE"
_MODES = {
    spelling: f"{mode:04b}"
    for mode, names in enumerate(_MODE_NAMES.split())
    for spelling in (*names.split("/"), str(mode), f"{mode:04b}")
}
_SOUP_OPTIONS = {"RANDWIDTH": 64, "RANDHEIGHT": 64, "RANDFILL": 50}


class _TooMuchWork(Exception):
    pass


def with_script_cells(source: Source, planes: Planes) -> Planes:
    """The cells that were read, with the script's. The source's comments and warnings follow."""
    is_complete = CELLS_ARE_COMPLETE in source.comments or source.generation > 0
    source.comments = [line for line in source.comments if line != CELLS_ARE_COMPLETE]
    if viewer_script.has_script(source.comments) and not viewer_script.blocks(source.comments):
        source.warn("ignored its LifeViewer script, which is too long")
    if not viewer_script.adds_cells(source.comments):
        return planes
    if is_complete:
        source.warn("its cells are as they were saved, so its script's pastes are not played")
        return planes
    script = _Script(source, planes)
    try:
        script.run()
    except _TooMuchWork:
        source.warn("ignored the cells of its LifeViewer script, which would take too long to make")
        return planes
    for message in script.warnings:
        source.warn(message)
    if changes := script.changes(planes):
        source.comments = list(viewer_script.rewritten(source.comments, changes))
        source.omit("the commands that made its cells")
    if script.has_soup or not (any(planes) or all(source.size or (0,))):
        source.corner = source.corner or (0, 0)  # with no box to centre, the cells stay in place
    return script.planes


class _Script:
    def __init__(self, source: Source, planes: Planes) -> None:
        self.planes = planes
        self.warnings: dict[str, None] = {}
        self._source, self._rule = source, source.rule.on_grid(None)
        self._commands = viewer_script.commands(source.comments)
        self._last = {command.name: command for command in self._commands}
        self.has_soup = any(name in self._last for name in SOUP_COMMANDS)
        self._named: dict[str, Planes] = {}
        self._pasted: list[Command] = []  # that have nothing more to do
        self._transforms: dict[Command, Command] = {}  # the one that follows an RLE or a PASTE
        self._work = 0
        seed = self._last.get("RANDSEED")
        text = seed.arguments[0].text if seed and seed.arguments else None
        self._random = Random(text and zlib.crc32(text.encode()))

    def run(self) -> None:
        if self.has_soup:
            self.planes = self._soup(self._option("RANDWIDTH"), self._option("RANDHEIGHT"))
        mode, is_now, is_later = _MODES["OR"], True, False
        commands = self._commands
        for index, command in enumerate(commands):
            following = list(commands[index + 1 : index + 3])
            if following and following[0].name in _TRANSFORMS:
                self._transforms[command] = following.pop(0)
            words = [word.text for word in command.arguments]
            if command.name == "PASTEMODE" and words:
                mode = _MODES.get(words[0], mode)
            elif command.name == "PASTET" and words:  # a first generation, and then gaps
                is_regular = words[0] == "EVERY"  # a period, and then the first generation
                first = command.arguments[2 * is_regular :]
                is_now = not first or first[0].number == 0
                is_later = len(words) > 1 or not is_now
            elif command.name == "RLE" and words and words[0] not in self._named:
                self._named[words[0]] = self._cells(command, command.arguments[1:]) or (Tree(),)
            elif command.name == "PASTE":
                cells = self._cells(command, command.arguments) if is_now else None
                if cells:
                    self._paste(cells, mode)
                if is_later or (following and following[0].name in ("XT", "YT")):
                    self._warn("pastes cells at later generations, which are not played")
                elif cells:
                    self._pasted.append(command)

    def changes(self, before: Planes) -> list[tuple[Word | Command, str]]:
        """Remove the commands that are finished, and keep the camera on the same cells."""
        names = {*SOUP_COMMANDS}
        finished = self._pasted
        if len(finished) == sum(command.name == "PASTE" for command in self._commands):
            names |= {"RLE", "PASTEMODE", "PASTET", "PASTEDELTA", "RANDSEED", *_SOUP_OPTIONS}
        finished = finished + [command for command in self._commands if command.name in names]
        finished += [self._transforms[each] for each in finished if each in self._transforms]
        changes: list[tuple[Word | Command, str]] = [(command, "") for command in finished]
        old, new = plane_ops.bounds(before) or (0, 0, 0, 0), plane_ops.bounds(self.planes)
        if new and new != old and not (self.has_soup or self._source.rule.grid):
            for command in self._commands:  # X and Y count from the middle of the cells
                if command.name in ("X", "Y") and command.numbers:
                    axis = "XY".index(command.name)
                    shift = old[axis] - new[axis] + Fraction(old[axis + 2] - new[axis + 2], 2)
                    changes.append((command.arguments[0], str(command.numbers[0] + shift)))
        return changes

    def _cells(self, command: Command, words: Sequence[Word]) -> Planes | None:
        """From a name or RLE, which may end in `[generations]`, and then a place."""
        numbers = [int(number) for word in words if (number := word.number) is not None]
        text = "".join(word.text for word in words if word.number is None)
        if later := re.search(r"\[([0-9]{1,9})\]$", text):
            text = text[: later.start()]
        if text == "RANDCELLS" and len(numbers) > 1:
            cells: Planes | None = self._soup(numbers[0], numbers[1], is_centred=False)
            del numbers[:2]
        else:
            cells = self._named.get(text) or self._decoded(text)
        if cells is None:
            self._warn(f"has cells that cannot be read, which are left out: {text[:30]!r}")
            return None
        self._spend(sum(plane.population for plane in cells))
        if transform := self._transforms.get(command):
            cells = plane_ops.oriented(cells, _TRANSFORMS[transform.name], dynamics_of(LIFE))
        x, y, *_ = *numbers, 0, 0
        cells = plane_ops.moved(cells, x, y)
        return self._advanced(cells, int(later[1])) if later else cells

    def _decoded(self, text: str) -> Planes | None:
        if not re.fullmatch(r"(?:[0-9]{0,5}[.$a-yA-X])++!?", text):
            return None
        self._spend(sum(map(int, re.findall("[0-9]+", text))) // 16)
        snippet = Source(text.encode() + b"!", self._source.name)
        snippet.rule, snippet.accepts_any_state = self._rule, self._source.accepts_any_state
        try:
            return rle.read_cells(snippet)
        except WlgolError:
            return None

    def _advanced(self, cells: Planes, generations: int) -> Planes:
        dynamics = dynamics_of(self._rule)
        _, _, width, height = plane_ops.bounds(cells) or (0, 0, 0, 0)
        growth = 2 * generations * dynamics.reach
        self._spend(
            generations * (1 + (width + growth) * (height + growth) // _CELL_STEPS_PER_WORK)
        )
        pattern = assemble(dynamics.converted(cells, dynamics), self._rule)
        with watch.subtask():
            return planes_of(pattern.advance(generations))

    def _soup(self, width: int, height: int, is_centred: bool = True) -> Planes:
        grid = self._source.rule.grid
        width = max(0, min(width, (grid and grid.width) or width, _LONGEST_SOUP_SIDE))
        height = max(0, min(height, (grid and grid.height) or height, _LONGEST_SOUP_SIDE))
        self._spend(width * height // 16)
        cells = soup(width, height, self._option("RANDFILL") / 100, self._random.getrandbits(64))
        return (cells if is_centred else cells.translate(width // 2, height // 2),)

    def _option(self, name: str) -> int:
        numbers = self._last[name].numbers if name in self._last else ()
        return int(numbers[0]) if numbers and numbers[0] >= 1 else _SOUP_OPTIONS[name]

    def _paste(self, cells: Planes, mode: str) -> None:
        source = self._source
        if source.rule.grid and source.corner and source.size:  # places ignore Pos on a grid
            cells = plane_ops.moved(cells, -(source.size[0] // 2), -(source.size[1] // 2))
        if (box := plane_ops.bounds(cells)) is None:
            return
        filled = (Tree.box(*box),)
        mine, cells, filled = zip(
            *zip_longest(self.planes, cells, filled, fillvalue=Tree()), strict=True
        )
        if mode == _MODES["OR"]:
            self.planes = plane_ops.union(cells, mine)
            return
        self._spend(box[2] * box[3] // 16)
        within = plane_ops.cropped(mine, box)
        parts = (
            plane_ops.difference(filled, plane_ops.union(within, cells)),
            plane_ops.difference(within, cells),
            plane_ops.difference(cells, within),
            plane_ops.intersection(cells, within),
        )
        kept = (part for part, digit in zip(parts, mode, strict=True) if digit == "1")
        self.planes = reduce(plane_ops.union, kept, plane_ops.difference(mine, filled))

    def _spend(self, work: int) -> None:
        watch.checkpoint()
        self._work += work + 32  # even an empty paste takes time
        if self._work > MAX_WORK:
            raise _TooMuchWork

    def _warn(self, what: str) -> None:
        if len(self.warnings) < 3:
            self.warnings[f"its LifeViewer script {what}"] = None
