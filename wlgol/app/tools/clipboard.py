"""Copy, cut and paste."""

from functools import partial
from weakref import ref

from wlgol.app.actions import Handlers
from wlgol.app.context import Context, Copy, Request
from wlgol.app.jobs import CLIPBOARD, Task
from wlgol.app.storage import Storage
from wlgol.app.tab.selection import cleared, selected_or_all
from wlgol.app.tab.state import State
from wlgol.app.tab.tab import Opened
from wlgol.app.tabs import Tabs
from wlgol.app.tools.stamps import Stamps
from wlgol.formats.comments import credits_of
from wlgol.formats.reading import Loaded
from wlgol.formats.text import printable

LONGEST_NAME = 100  # characters that a tab takes from a pasted name


class ClipboardTool:
    def __init__(self, context: Context, tabs: Tabs, storage: Storage, stamps: Stamps) -> None:
        self._jobs = context.new_queue(CLIPBOARD)  # but a cut is one of the tab's edits
        self._context, self._tabs, self._storage, self._stamps = context, tabs, storage, stamps
        self._last_cut: int | None = None  # the hash of the text, if it was last cut and not copied
        self._source = ref(tabs.current)  # the tab of the last cut or copy
        self._wants_new_tab = False  # the paste that is on its way is to open in a new tab

    def handlers(self) -> Handlers:
        return {
            "copy": self._copy,
            "cut": self._cut,
            "paste": partial(self._ask_for_text, False),
            "open-clipboard": partial(self._ask_for_text, True),
        }

    def paste(self, data: bytes) -> None:
        tab, in_new_tab = self._tabs.current, self._wants_new_tab
        self._wants_new_tab = False

        def done(loaded: Loaded) -> None:
            # Cutting everything and pasting it back is a move, not the start of another document.
            is_move = self._source() is tab and self._last_cut == hash(data)
            if loaded.pattern and (in_new_tab or not (tab.pattern or is_move)):
                name = printable(credits_of(loaded.pattern.comments).name[:LONGEST_NAME])
                name = self._tabs.unused_name(name or "Pasted")
                self._stamps.drop()
                self._tabs.add(Opened.unsaved(loaded.pattern, name, loaded.warnings))
            else:
                self._stamps.take("The paste", loaded.pattern, loaded.warnings)

        parse = partial(self._storage.parse, data)
        tab.read_into(self._jobs, lambda at: Task("Pasting", partial(parse, at.pattern.rule), done))

    def _ask_for_text(self, in_new_tab: bool) -> None:
        def ask() -> None:
            self._wants_new_tab = in_new_tab
            self._context.request(Request.PASTE)

        # A paste waits for any cut or copy that is under way, which may be in another tab.
        (self._source() or self._tabs.current).timeline.after_edits(lambda: self._jobs.submit(ask))

    def _copy(self) -> None:
        tab = self._tabs.current
        self._source, self._last_cut = ref(tab), None

        def plan(state: State) -> Task[str]:
            return Task("Copying", partial(_text, state), partial(self._offer, state))

        tab.read_into(self._jobs, plan)

    def _cut(self) -> None:
        tab, gesture = self._tabs.current, self._context.gesture
        self._source = ref(tab)

        def plan() -> Task[tuple[str, State]] | None:
            state = tab.state
            if state.selection is None:
                self._context.say("Select something to cut; Ctrl+A selects it all")
                return None

            def done(result: tuple[str, State]) -> None:
                text, without = result
                self._offer(state, text)
                self._last_cut = hash(text.encode())
                tab.history.commit(without, gesture)

            return Task("Cutting", lambda: (_text(state), cleared(state)), done)

        tab.timeline.interrupt(plan)

    def _offer(self, state: State, text: str) -> None:
        context = self._context
        if text:
            context.request(Copy(text))
            news = f"Copied {'the selection' if state.selection else 'everything'} as RLE"
            drops_comments = state.pattern.comments and not text.startswith("#")
            context.say(f"{news}, without the name and comments" if drops_comments else news)
        elif state.selection:
            context.say("Nothing copied: the selection is empty. Esc drops it", "error")
        else:
            context.say("There are no cells to copy")


def _text(state: State) -> str:
    """The selection or else everything, as it would be posted."""
    from wlgol.formats.writing import as_posted

    return as_posted(pattern) if (pattern := selected_or_all(state)) else ""
