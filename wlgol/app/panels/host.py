"""Opens and closes panels. Each is imported when it is first opened, which keeps start-up short."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from wlgol.app.panels.panel import Panel

if TYPE_CHECKING:
    from wlgol.app.app import App
    from wlgol.app.panels.library import Item

Shelves = Callable[[], Sequence["Item"]]


class PanelHost:
    def __init__(self, app: "App", shelves: Shelves) -> None:
        self.current: Panel | None = None
        self.opener: str | None = None  # the action that opened it, and will close it
        self._app, self._shelves = app, shelves

    def close(self) -> None:
        self._app.workspace.lookups.cancel()
        self.current = self.opener = None

    def library(self) -> None:
        from wlgol.app.panels.library import Library

        app = self._app
        self._toggle("library", partial(Library, app.files, app.workspace.lookups, self._shelves))

    def information(self) -> None:
        from wlgol.app.panels.reader import Information

        self._toggle("info", partial(Information, self._app.state, self._app.workspace.lookups))

    def help(self) -> None:
        from wlgol.app.panels.reader import Help

        self._toggle("help", partial(Help, self._app.settings.keys))

    def menu(self) -> None:
        from wlgol.app.panels.menu import Menu

        app = self._app
        stamp_titles = [title for title, _ in app.stamps]
        self._toggle("menu", partial(Menu, app.settings.keys, stamp_titles, app.perform))

    def ask_for_generation(self) -> None:
        from wlgol.app.panels.prompts import GenerationPrompt

        app = self._app
        app.player.pause()
        self._toggle("go-to", partial(GenerationPrompt, app.player, app.state.pattern.generation))

    def ask_for_rule(self) -> None:
        from wlgol.app.panels.prompts import RulePrompt

        self._toggle("rule", partial(RulePrompt, self._app.editor, self._app.state.pattern.rule))

    def ask_for_path(self, save: bool, suggested: Path | None, exists: bool = False) -> None:
        from wlgol.app.panels.prompts import PathPrompt

        self.close()
        self.current = PathPrompt(save, suggested, partial(self._app.file_chosen, save), exists)

    def _toggle(self, opener: str, make: Callable[[], Panel]) -> None:
        was_open = self.opener == opener
        self.close()
        if not was_open:
            self.current, self.opener = make(), opener
