"""Describes the selection, or else the pattern, and follows both as they change."""

from functools import partial

from wlgol.analysis.identification import Identification, identify
from wlgol.app.context import Copy
from wlgol.app.jobs import Task
from wlgol.app.panels.panel import Reader, Workspace
from wlgol.app.tab.selection import selected_or_all
from wlgol.app.tab.state import State, population_of
from wlgol.events import KeyPressed
from wlgol.formats.comments import credits_of
from wlgol.formats.text import printable
from wlgol.formats.viewer_script import has_script, without_scripts
from wlgol.trees.geometry import Box
from wlgol.view.chrome import numbers
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.sheet import PADDING, Sheet, SheetEntry

MOST_COMMENTS = 200
LONGEST_TEXT = 600
FIXED_CHARACTER_WIDTH = 7.3  # logical pixels
COPY_APGCODE, UNFOLD = 0, 1  # the targets of their buttons
RULE_RANGE = ("Least rule", "Greatest rule")  # these are folded away, and so is a long apgcode
LONGEST_CODE = 24  # characters


class Information(Reader):
    def __init__(self, app: Workspace) -> None:
        self._app = app
        self._subject: object = None
        self._apgcode: str | None = None
        self._facts: tuple[SheetEntry, ...] = ()
        self._is_unfolded = False
        super().__init__(self._sheet(app.tab.state))
        covered = app.context.style.px(self.content.column_width + 2 * PADDING)
        self._put_camera_back = app.tab.make_room(covered, may_zoom=True)

    def finish(self) -> None:
        self._put_camera_back()

    def update(self, canvas: Box, style: Style) -> None:
        state = self._app.tab.state
        generation = None if self._app.tab.player.running else state.pattern.generation
        edit = state.now.edit
        if (subject := (edit, edit.comments, generation, state.selection)) != self._subject:
            self._subject, self._apgcode = subject, None
            self.content = self._sheet(state, SheetEntry("Kind", "looking…"))
            self._app.jobs.cancel()
            self._app.jobs.submit(partial(self._plan, state))
        super().update(canvas, style)

    def key(self, event: KeyPressed) -> bool:
        if event.chord != "ctrl+shift+c":
            return super().key(event)
        self.click(COPY_APGCODE)
        return True

    def click(self, target: int) -> None:
        if target == UNFOLD:
            self._is_unfolded = not self._is_unfolded
            self.content = self._sheet(self._app.tab.state, *self._facts)
        elif self._apgcode is not None:
            self._app.context.request(Copy(self._apgcode))
            self._app.context.say("Copied the apgcode")

    def _plan(self, state: State) -> Task[tuple[Identification, int]]:
        def work() -> tuple[Identification, int]:
            pattern = selected_or_all(state)
            return identify(pattern), population_of(pattern)

        def done(result: tuple[Identification, int]) -> None:
            found, population = result
            self._facts = *_facts(found, state), SheetEntry("Population", numbers.count(population))
            self._apgcode = found.apgcode
            self.content = self._sheet(state, *self._facts)

        def failed(_reason: str) -> None:
            self.content = self._sheet(state, SheetEntry("Kind", "unknown"))

        return Task("Identifying", work, done, failed)

    def _sheet(self, state: State, *facts: SheetEntry) -> Sheet:
        pattern = state.pattern
        box = state.selection.box if state.selection else pattern.bbox
        name, author, notes = credits_of(without_scripts(pattern.comments))
        lines = [printable(line[:LONGEST_TEXT].expandtabs()) for line in notes[:MOST_COMMENTS]]
        named = ((term, text) for term, text in (("Name", name), ("Author", author)) if text)
        metadata = [SheetEntry(term, printable(text[:LONGEST_TEXT])) for term, text in named]
        metadata += [SheetEntry(meaning=line or " ") for line in lines]
        if has_script(pattern.comments):
            metadata.append(SheetEntry("Script", "labels or other LifeViewer commands"))
        long = list(filter(_is_long_code, facts))
        entries = (
            SheetEntry("Selection" if state.selection else "Whole pattern"),
            *(each for each in facts if self._is_unfolded or each not in long),
            SheetEntry("Size", numbers.size(box) if box else "no cells"),
            SheetEntry("Generation", numbers.count(pattern.generation)),
            SheetEntry("Rule", str(pattern.rule)[:LONGEST_TEXT]),
            *([SheetEntry("Comments"), *metadata] if metadata else ()),
        )
        # Comments are usually broken into lines already, and may hold tables.
        longest = max((len(line) for line in lines if len(line) <= 80), default=0)
        width = max(320, round(longest * FIXED_CHARACTER_WIDTH) if len(lines) > 1 else 0)
        buttons: list[tuple[str | int, str]] = [("credits", "Edit comments")]
        buttons += [(COPY_APGCODE, "Copy apgcode")] * (self._apgcode is not None)
        if long:
            buttons.append((UNFOLD, "Hide codes" if self._is_unfolded else "Show codes"))
        return Sheet(self._app.tab.document.name, entries, width, 100, False, True, tuple(buttons))


def _is_long_code(fact: SheetEntry) -> bool:
    return fact.term in RULE_RANGE or (fact.term == "apgcode" and len(fact.meaning) > LONGEST_CODE)


def _facts(found: Identification, state: State) -> list[SheetEntry]:
    kind, start = found.kind, found.settles_at
    if found.growth:
        kind += f": {found.growth}"
    if kind == "unknown" and found.searched is not None:
        kind += f" after {numbers.count(found.searched)} generations"
    if found.limit:
        kind += f", at the limit of {found.limit}"
    is_later = start is not None and start > state.pattern.generation
    facts = {
        "Object": found.name,
        "Kind": kind,
        "Judged over": "growth" in kind and f"{numbers.count(found.searched or 0)} generations",
        "Period": found.period and numbers.count(found.period),
        "Moves": found.speed and found.displacement and numbers.position(*found.displacement),
        "Speed": found.speed,
        "Mod": found.mod != found.period and found.mod and numbers.count(found.mod),
        "Heat": found.heat and f"{found.heat:g}",
        "Least rule": found.min_rule,
        "Greatest rule": found.max_rule,
        "Settles at": is_later and f"generation {numbers.count(start or 0)}",
        "apgcode": found.apgcode and found.apgcode[:LONGEST_TEXT],
    }
    return [SheetEntry(term, text) for term, text in facts.items() if text]
