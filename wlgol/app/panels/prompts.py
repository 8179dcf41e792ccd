"""The panels that ask for one thing: a generation, a place, a rule, or a path."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from wlgol.app.effects import ChooseFile
from wlgol.app.panels.field import Field
from wlgol.app.panels.picker import Choice, Picker, matches
from wlgol.app.tab.player import Player
from wlgol.app.tab.viewport import Viewport
from wlgol.errors import LimitError, RuleError
from wlgol.life.counts import parse_generations
from wlgol.life.dynamics import Box
from wlgol.life.rule import NAMED, Rule
from wlgol.view.chrome import numbers
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.picker import Row


class GenerationPrompt(Picker):
    def __init__(self, player: Player, generation: int) -> None:
        self._player, self._generation = player, generation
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
            self._player.stride = self._target(self._generation) - self._generation
            self._player.go(self._target)


class PlacePrompt(Picker):
    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self._place: list[int] = []
        super().__init__("Go to x, y", "120, -45")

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
            self._place, self.remark = place, f"Enter goes to {numbers.position(*place)}"

    def accept_text(self) -> None:
        if self._place:
            self.closed = True
            self._viewport.centre_on(*self._place)


def _coordinate(text: str) -> int:
    return -parse_generations(text[1:]) if text[0] == "-" else parse_generations(text)


class RulePrompt(Picker):
    def __init__(self, rule: Rule, set_rule: Callable[[Rule], None]) -> None:
        self._current, self._set_rule = rule, set_rule
        self._typed: Rule | None = None
        super().__init__("Rule", "A name, B36/S23 or 345/2/4", Field(str(rule), selected=True))

    def refresh(self) -> None:
        text = self.field.text.strip()
        self._typed, self.is_error = None, False
        self.remark = "Add :T64,48 for a torus, or :P64,48 for a bounded plane"
        try:
            self._typed = Rule(text) if text else None
        except RuleError as error:
            self.remark, self.is_error = str(error), True
        is_new = self._typed not in (None, self._current)
        search = text if is_new or self.is_error else ""
        self.choices = [
            Choice(Row(name, rule), partial(self._set_rule, Rule(rule)))
            for name, rule in NAMED.items()
            if matches(search, name, rule)
        ]
        self.highlighted = None
        if is_new:
            self.remark = f"Enter sets {self._typed}"
        elif self.is_error and any(matches(text, name) for name in NAMED):
            self.highlighted, self.is_error = 0, False

    def hover(self, target: int) -> None:
        if self._typed in (None, self._current):  # or a nudge of the mouse would undo the typing
            super().hover(target)

    def update(self, canvas: Box, style: Style) -> None:
        if self.highlighted is not None:
            self.remark = f"Enter sets {self.choices[self.highlighted].row.title}"
        super().update(canvas, style)

    def accept_text(self) -> None:
        if self._typed is not None:
            self.closed = True
            self._set_rule(self._typed)


class PathPrompt(Picker):
    """Stands in for the desktop's file dialog, and asks before a file is replaced."""

    def __init__(self, request: ChooseFile, exists: bool) -> None:
        title, self._save, path, self._chosen = request
        self._existing = str(path) if exists else None
        field = Field(str(path or ""), selected=not exists)
        super().__init__(title, "The path of a file", field)

    def refresh(self) -> None:
        self.is_error = self.field.text == self._existing
        if self.is_error:
            self.remark = "This file exists. Enter replaces it; or change the name."
        elif self._save:
            self.remark = "The ending picks the format: .rle, .cells, .lif or .mc, and then .gz"
        else:
            self.remark = "RLE, plaintext, Life 1.0x, macrocell or MCell, gzipped or not"

    def accept_text(self) -> None:
        if text := self.field.text.strip():
            self.closed = True
            self._chosen(Path(text), self.field.text == self._existing)
