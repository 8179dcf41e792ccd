"""Makes each panel from the few things that it needs.

A panel's module is imported when it is first opened, which keeps start-up short.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from wlgol.app.actions import Handlers, Keys
from wlgol.app.context import Context
from wlgol.app.files import Files
from wlgol.app.panels.host import PanelHost
from wlgol.app.panels.panel import Panel
from wlgol.app.saving import Saving
from wlgol.app.storage import Bookmark
from wlgol.app.tabs import Tabs
from wlgol.app.tools.toolbox import Toolbox


@dataclass
class PanelFactory:
    context: Context
    host: PanelHost
    tabs: Tabs
    tools: Toolbox
    files: Files
    saving: Saving
    keys: Keys
    perform: Callable[[str], None]
    bookmark: Bookmark = field(default_factory=Bookmark)

    def handlers(self) -> Handlers:
        makers = {
            "library": self._library,
            "info": self._information,
            "census": self._census,
            "credits": self._credits,
            "soup": self._soup_prompt,
            "export": self._export_prompt,
            "help": self._help,
            "menu": self._menu,
            "go-to": self._generation_prompt,
            "go-to-place": self._place_prompt,
            "rule": self._rule_prompt,
            "states": self._state_picker,
        }
        return {name: partial(self.host.toggle, name, make) for name, make in makers.items()}

    def _library(self) -> Panel:
        from wlgol.app.panels.library import Library

        return Library(self.files, self.tools.stamps, self.host.jobs, self.bookmark)

    def _information(self) -> Panel:
        from wlgol.app.panels.information import Information

        return Information(self.context, self.tabs.current, self.host.jobs)

    def _census(self) -> Panel:
        from wlgol.app.panels.census import CensusList

        self.tabs.current.player.pause()
        return CensusList(self.context, self.tabs.current, self.tools.stamps, self.host.jobs)

    def _credits(self) -> Panel:
        from wlgol.app.panels.credits import CreditsForm

        return CreditsForm(self.tabs.current)

    def _soup_prompt(self) -> Panel:
        from wlgol.app.panels.soup import SoupPrompt

        return SoupPrompt(self.tabs.unused_name("Soup"), self.tabs.current.pattern.rule, self.files)

    def _export_prompt(self) -> Panel:
        from wlgol.app.panels.export import ExportPrompt

        return ExportPrompt(self.tabs.current, self.saving)

    def _help(self) -> Panel:
        from wlgol.app.panels.reader import Help

        return Help(self.keys)

    def _menu(self) -> Panel:
        from wlgol.app.panels.menu import Menu

        return Menu(self.keys, [title for title, _ in self.tools.stamps.on_keys], self.perform)

    def _generation_prompt(self) -> Panel:
        from wlgol.app.panels.prompts import GenerationPrompt

        tab = self.tabs.current
        tab.player.pause()
        return GenerationPrompt(tab.player, tab.pattern.generation)

    def _place_prompt(self) -> Panel:
        from wlgol.app.panels.prompts import PlacePrompt

        return PlacePrompt(self.tabs.current.viewport)

    def _state_picker(self) -> Panel:
        from wlgol.app.panels.states import StatePicker

        return StatePicker(self.tabs.current.pattern.rule, self.context.theme, self.tools.pencil)

    def _rule_prompt(self) -> Panel:
        from wlgol.app.panels.rules import RulePrompt

        return RulePrompt(
            self.tabs.current.pattern.rule, self.tabs.current.set_rule, self.host.jobs
        )
