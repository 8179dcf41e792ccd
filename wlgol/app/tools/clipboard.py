"""Copy, cut and paste."""

from functools import partial
from typing import Literal
from weakref import ref

from wlgol.app.actions import Handlers
from wlgol.app.context import Context, Copy, Request
from wlgol.app.files import Files, Sequel
from wlgol.app.jobs import CLIPBOARD, Task
from wlgol.app.tab.clip import Clip, extent_of
from wlgol.app.tab.selection import cleared, selected_or_all
from wlgol.app.tab.state import Selection, State
from wlgol.app.tab.tab import Opened
from wlgol.app.tabs import Tabs
from wlgol.app.tools.stamps import Stamps
from wlgol.formats.comments import credits_of
from wlgol.formats.reading import Loaded
from wlgol.formats.text import printable
from wlgol.life.editing import Mode
from wlgol.life.pattern import Pattern
from wlgol.trees.geometry import Box, hull

LONGEST_NAME = 100  # characters that a tab takes from a pasted name

Destination = Literal["in hand", "in place", "new tab"]
Copied = tuple[str, Box | None]  # the text, and the box of its cells


class ClipboardTool:
    def __init__(self, context: Context, tabs: Tabs, files: Files, stamps: Stamps) -> None:
        self._jobs = context.new_queue(CLIPBOARD)  # but a cut is one of the tab's edits
        self._context, self._tabs, self._files, self._stamps = context, tabs, files, stamps
        self._last_cut: int | None = None  # the hash of the text, if it was last cut and not copied
        self._source = ref(tabs.current)  # the tab of the last cut or copy
        # The hash of the last text offered, and where its cells were, which the text does not say.
        self._origin: tuple[int, Box] | None = None
        self._destination: Destination = "in hand"  # of the paste that is on its way

    def handlers(self) -> Handlers:
        return {
            "copy": self._copy,
            "cut": self._cut,
            "paste": partial(self._ask_for_text, "in hand"),
            "paste-in-place": partial(self._ask_for_text, "in place"),
            "open-clipboard": partial(self._ask_for_text, "new tab"),
        }

    def paste(self, data: bytes) -> None:
        tab, destination, self._destination = self._tabs.current, self._destination, "in hand"
        origin = self._origin[1] if self._origin and self._origin[0] == hash(data) else None

        def plan(state: State) -> Task[Sequel]:
            return self._files.taking("Pasting", data, state.pattern.rule, use)

        def use(loaded: Loaded, _: str) -> Sequel:
            if origin and destination == "in place":
                loaded = _put_back(loaded, origin)
            return partial(done, loaded)

        def done(loaded: Loaded) -> None:
            pattern, box = loaded.pattern, _box_of(loaded)
            # Cutting everything and pasting it back is a move, not the start of another document.
            is_move = self._source() is tab and self._last_cut == hash(data)
            if pattern and (destination == "new tab" or not (tab.pattern or is_move)):
                name = printable(credits_of(pattern.comments).name[:LONGEST_NAME])
                name = self._tabs.unused_name(name or "Pasted")
                self._stamps.drop()
                self._tabs.add(Opened.unsaved(pattern, name, loaded.warnings))
                return
            self._stamps.take("The paste", pattern, loaded.warnings)
            if box and destination == "in place":
                self._stamps.drop()  # taking it has given any warning about its rule
                tab.timeline.edit(partial(_laid_in_place, pattern, box, self._stamps.mode))
            elif box and box != pattern.bbox:
                self._stamps.transform(lambda clip: clip._replace(box=box))

        tab.read_into(self._jobs, plan)

    def _ask_for_text(self, destination: Destination) -> None:
        def ask() -> None:
            self._destination = destination
            self._context.request(Request.PASTE)

        # A paste waits for any cut or copy that is under way, which may be in another tab.
        (self._source() or self._tabs.current).timeline.after_edits(lambda: self._jobs.submit(ask))

    def _copy(self) -> None:
        tab = self._tabs.current
        self._source, self._last_cut = ref(tab), None

        def plan(state: State) -> Task[Copied]:
            return Task("Copying", partial(_text, state), partial(self._offer, state))

        tab.read_into(self._jobs, plan)

    def _cut(self) -> None:
        tab, gesture = self._tabs.current, self._context.gesture
        self._source = ref(tab)

        def plan() -> Task[tuple[Copied, State]] | None:
            state = tab.state
            if state.selection is None:
                self._context.say("Select something to cut; Ctrl+A selects it all")
                return None

            def done(result: tuple[Copied, State]) -> None:
                copied, without = result
                self._offer(state, copied)
                self._last_cut = hash(copied[0].encode())
                tab.history.commit(without, gesture)

            return Task("Cutting", lambda: (_text(state), cleared(state)), done)

        tab.timeline.interrupt(plan)

    def _offer(self, state: State, copied: Copied) -> None:
        context, (text, box) = self._context, copied
        if box is not None:
            self._origin = hash(text.encode()), box
            context.request(Copy(text))
            news = f"Copied {'the selection' if state.selection else 'everything'} as RLE"
            drops_comments = state.pattern.comments and not text.startswith("#")
            context.say(f"{news}, without the name and comments" if drops_comments else news)
        elif state.selection:
            context.say("Nothing copied: the selection is empty. Esc drops it", "error")
        else:
            context.say("There are no cells to copy")


def _text(state: State) -> Copied:
    """The selection or else everything, as it would be posted."""
    from wlgol.formats.writing import as_posted

    pattern = selected_or_all(state)
    box = extent_of(pattern)
    return as_posted(pattern) if box else "", box


def _box_of(loaded: Loaded) -> Box | None:
    """The box that a paste replaces: its cells, and the margins that its RLE declares."""
    cells = extent_of(loaded.pattern)
    return cells and hull([cells, loaded.box or cells])


def _put_back(loaded: Loaded, origin: Box) -> Loaded:
    left, top, _, _ = loaded.pattern.bbox or origin
    pattern = loaded.pattern.translate(origin[0] - left, origin[1] - top)
    return loaded._replace(pattern=pattern, box=origin)


def _laid_in_place(cells: Pattern, box: Box, mode: Mode, state: State) -> State:
    """The paste is left selected, so that the user sees where it went."""
    return state.edited(Clip.of(cells, box).laid_on(state.pattern, mode), Selection(box))
