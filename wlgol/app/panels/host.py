"""The table of panels, and the holder of the one that is open."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from wlgol.app.actions import Handlers
from wlgol.app.panels.panel import Panel, Workspace

# For each action that opens a panel, the panel's module and class. The class takes a `Workspace`.
# A module is imported when its panel is first opened, which keeps start-up short.
PANELS = {
    "library": ("library", "Library"),
    "info": ("information", "Information"),
    "census": ("census", "CensusList"),
    "outcomes": ("outcomes", "OutcomeList"),
    "ghost-at": ("prompts", "GhostPrompt"),
    "credits": ("metadata", "MetadataForm"),
    "label": ("label", "LabelPrompt"),
    "soup": ("prompts", "SoupPrompt"),
    "export": ("export", "ExportPrompt"),
    "help": ("help", "Help"),
    "menu": ("help", "Menu"),
    "more": ("help", "ContextMenu"),
    "find": ("copies", "CopyList"),
    "move": ("prompts", "MovePrompt"),
    "step-size": ("prompts", "StepPrompt"),
    "go-to": ("prompts", "GenerationPrompt"),
    "go-to-place": ("prompts", "PlacePrompt"),
    "rule": ("rules", "RulePrompt"),
    "states": ("prompts", "StatePicker"),
}


class PanelHost:
    def __init__(self, workspace: Workspace) -> None:
        self.current: Panel | None = None
        self.opener: str | None = None  # the action that opened the panel, and will close it
        self._workspace = workspace

    def handlers(self) -> Handlers:
        return {action: partial(self._toggle, action) for action in PANELS}

    def show(self, make: Callable[[Workspace], Panel], opener: str | None = None) -> None:
        self.close()
        self.current, self.opener = make(self._workspace), opener

    def close(self) -> None:
        panel, self.current, self.opener = self.current, None, None
        self._workspace.jobs.cancel_all()
        if panel is not None:
            panel.finish()

    def close_if_finished(self) -> None:
        if self.current is not None and self.current.closed:
            self.close()

    def _toggle(self, action: str) -> None:
        if self.opener == action:
            self.close()
        else:
            module, name = PANELS[action]
            self.show(getattr(import_module(f"{__package__}.{module}"), name), action)
