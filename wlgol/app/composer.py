"""Describes what the app shows. Nothing here changes anything."""

from functools import lru_cache
from typing import NamedTuple

from wlgol.app import actions
from wlgol.app.clock import EXPONENTIAL
from wlgol.app.jobs import Job
from wlgol.app.panels.host import PanelHost
from wlgol.app.panels.panel import Workspace
from wlgol.app.pointer import Hover, PointerInput
from wlgol.app.tab.clip import Clip
from wlgol.app.tab.state import population_of
from wlgol.app.tab.tab import Tab
from wlgol.app.tools.overlays import OverlayBuilder
from wlgol.life.pattern import Pattern, planes_of
from wlgol.life.rule import dynamics_of
from wlgol.store._store import allow_over_budget
from wlgol.trees.geometry import Cell
from wlgol.view.chrome import graph, notes, numbers, window
from wlgol.view.chrome.notes import BarButton, Note
from wlgol.view.chrome.part import ClickTarget, HitArea, Part, StateTarget, overlap
from wlgol.view.chrome.statusbar import Status, StatusBar, room_for, status_bar
from wlgol.view.chrome.tabstrip import TabLabel, tab_strip
from wlgol.view.chrome.toolbar import States, Toolbar, toolbar
from wlgol.view.palette import state_colours
from wlgol.view.scene import Canvas, Layer, Readout, Scene

_TURNS = (("rotate", "Rotate"), ("flip-x", "Mirror"), ("flip-y", "Flip"), ("phase", "Phase"))
_FOR_STAMP = (("snap", "Snap"), ("ghost", "Ghost"), ("mode", "Mode"), ("cancel", "Cancel"))
_FOR_SELECTION = (("copy", "Copy"), ("clear", "Clear"))
_MORE = BarButton("more", "More…", "")


class Layout(NamedTuple):
    """All of a scene that a tick usually leaves alone."""

    size: tuple[int, int]
    canvas: Canvas
    layers: tuple[Layer, ...]
    hit_areas: tuple[HitArea, ...]
    status: StatusBar
    graph: Readout | None
    hover: Hover
    tick_inputs: object


def scene_of(layout: Layout, tab: Tab, shown: OverlayBuilder) -> Scene:
    now = tab.history.state.now
    pattern, status, overlays = now.pattern, layout.status, shown.current
    readouts = status.generation.readouts(pattern.generation)
    readouts += status.population.readouts(population_of(pattern))
    if layout.graph is not None and tab.log is not None:
        readouts += (layout.graph._replace(text=tab.log.columns),)
    if tab.player.trails and overlays.trail is None:  # a lane takes the same colour
        overlays = overlays._replace(trail=now.trail)
    if (stamp := shown.stamp_states) and stamp.rule == pattern.rule:
        with allow_over_budget():
            pattern = stamp | pattern
    return Scene(layout.size, layout.canvas, planes_of(pattern), overlays, layout.layers, readouts)


class Composer:
    """Lays out all the chrome afresh each time, which is cheap because every part is cached."""

    def __init__(self, app: Workspace, panels: PanelHost, pointer: PointerInput) -> None:
        self.context, self.tabs, self.tools, self.keys = app.context, app.tabs, app.tools, app.keys
        self.panels, self.pointer = panels, pointer

    def tick_inputs(self) -> object:
        """Whatever a layout depends on that a tick can change. The tests check that it is all."""
        tab = self.tabs.current
        history = tab.history
        pattern = (state := history.state).now.pattern
        return (
            room_for(pattern.generation),
            room_for(population_of(pattern)),
            not pattern,
            history.can_undo,
            not history.redoable,
            self.context.message,
            state.selection,
            tab.player.achieved,
            tab.player.limit,
            tab.viewport.camera,
            tab.log and tab.log.axes,
            self.tools.offscreen.direction.value,
            self.tools.overlays.shows_ghost and pattern,
            self.tools.labels.tick_inputs(pattern),
        )

    def layout(self, slow_job: Job | None) -> Layout:
        # What is hovered depends on the layout and shows in it, so repeat until the two agree.
        hover = self.pointer.hover
        for _ in range(3):
            layout = self._layout(hover, slow_job)
            if (hover := self.pointer.hover_among(layout.hit_areas)) == layout.hover:
                break
        return layout

    def _layout(self, hover: Hover, slow_job: Job | None) -> Layout:
        context, tab = self.context, self.tabs.current
        size, style, viewport = context.window[:2], context.style, tab.viewport
        hovered = hover.area and hover.area.target
        status = status_bar(self._status(hover), style)
        parts = [self.tools.cursor.part(), toolbar(self._toolbar(hovered), style), status.part]
        if len(self.tabs.open) > 1:
            parts.append(self._tab_strip(hovered))
        floating, readout = self._floating_parts(hover, slow_job), None
        if tab.log is not None:
            part, columns = graph.graph(tab.log.axes, viewport.canvas, style)
            # Readouts are drawn last, so the graph is hidden while anything would cover it.
            if not any(overlap(part, other) for other in floating):
                parts, readout = [*parts, part], columns
        parts += floating
        layers = tuple(layer for part in parts for layer in part.layers)
        hit_areas = tuple(area for part in parts for area in part.hit_areas)
        canvas = tab.canvas()
        layers = self.tools.labels.layers(canvas, hover.cell) + layers
        if hover.cell and self.tools.overlays.shows_doom:
            canvas = canvas._replace(theme=context.theme._replace(preview=context.theme.error))
        canvas, layers = _same_canvas(canvas), _same_layers(layers)
        return Layout(size, canvas, layers, hit_areas, status, readout, hover, self.tick_inputs())

    def _floating_parts(self, hover: Hover, slow_job: Job | None) -> list[Part]:
        canvas, style, area = self.tabs.current.viewport.canvas, self.context.style, hover.area
        parts, above_bar = [], canvas
        if buttons := self._bar_buttons():
            parts.append(notes.button_bar(buttons, area and area.target, canvas, style))
            above_bar = *canvas[:3], canvas[3] - style.px(notes.HEIGHT + notes.GAP)
        if self.panels.current is not None:
            parts.append(self.panels.current.part(canvas, style))
        if (message := self._message(slow_job)) is not None:
            parts.append(notes.note(message, above_bar, canvas[2] // 2, False, style))
        if area is not None and (tip := self._tooltip(area.target)):
            left, top, width, _ = area.box
            if top < canvas[1] or (top >= canvas[1] + canvas[3] and message is None):
                parts.append(notes.note(tip, canvas, left + width // 2, top < canvas[1], style))
        if self.context.has_own_border:
            parts.append(window.outline(*self.context.window[:2], style))
        return parts

    def _toolbar(self, hovered: ClickTarget) -> Toolbar:
        tab, stamps = self.tabs.current, self.tools.stamps
        lit = {
            f"stamp-{stamps.held.key}" if stamps.held else self.tools.drag_mode: True,
            "grid": self.context.grid_lines,
            self.panels.opener or "": True,
        }
        dimmed = {"undo": not tab.history.can_undo, "redo": not tab.history.redoable}
        rate = tab.player.clock.rate
        return Toolbar(
            self.context.window.width,
            self.context.has_own_title_bar,
            tab.player.running,
            "Doubling" if rate == EXPONENTIAL else numbers.rate(rate),
            *self._tray(),
            frozenset(name for name, is_lit in lit.items() if is_lit),
            frozenset(name for name, is_dim in dimmed.items() if is_dim),
            hovered,
        )

    def _tray(self) -> tuple[tuple[Pattern | None, ...], States | None]:
        """The stamps that were made for this rule, or else its states if it has many."""
        rule = self.tabs.current.pattern.rule
        if rule.base.states > 2:
            dynamics = dynamics_of(rule)
            return (), States(
                rule.states, self.tools.pencil.state, dynamics.colours, dynamics.icons
            )
        stamps, name = (pattern for _, pattern in self.tools.stamps.on_keys), rule.base.name
        return tuple(each if each.rule.base.name == name else None for each in stamps), None

    def _tab_strip(self, hovered: ClickTarget) -> Part:
        tabs, context = self.tabs, self.context
        labels = tuple(TabLabel(tab.document.name, tab.is_edited) for tab in tabs.open)
        current = tabs.open.index(tabs.current)
        return tab_strip(labels, current, hovered, context.window.width, context.style)

    def _status(self, hover: Hover) -> Status:
        tab = self.tabs.current
        state, pattern, achieved = tab.state, tab.pattern, tab.player.achieved
        overlays, selected = self.tools.overlays, self.tools.overlays.selected.value
        end, is_loop = tab.player.limit or (0, False)
        switches = (
            ("limits", f"{'Loops' if is_loop else 'Stops'} at {numbers.count(end)}", end > 0),
            (
                "follow",
                "Tracking" if tab.viewport.velocity else "Following",
                tab.viewport.following,
            ),
            ("draw", "Dragging pans", self.tools.drag_mode == "hand"),
            ("step-size", f"Step {numbers.count(tab.player.step_size)}", tab.player.step_size > 1),
            ("cursor", "Cursor", self.tools.cursor.cell is not None),
            ("snap", "Snap", self.tools.stamps.is_snapping),
            ("labels", "Labels hidden", not self.tools.labels.are_shown),
            ("trails", "Trails", tab.player.trails),
            ("ghost", f"Ghost +{overlays.ghost_distance:,}", overlays.shows_ghost),
        )
        return Status(
            self.context.window[:2],
            tab.document.name,
            tab.is_edited,
            room_for(pattern.generation),
            room_for(population_of(pattern)),
            rule=str(pattern.rule),
            rate="" if achieved is None else numbers.rate(achieved),
            selection=numbers.size(state.selection.box) if state.selection else "",
            object_name=selected.name if selected else "",
            state=self._drawing_state() if pattern.rule.states > 2 else None,
            switches=tuple((action, title) for action, title, is_on in switches if is_on),
            pointed_state="" if hover.cell is None else self._state_at(hover.cell),
            position="" if hover.cell is None else numbers.position(*hover.cell),
            zoom=numbers.zoom(tab.viewport.cell_size),
            outcome=overlays.outcome if hover.cell else "",
        )

    def _drawing_state(self) -> tuple[str, int]:
        """Its name and its colour."""
        dynamics, state = dynamics_of(self.tabs.current.pattern.rule), self.tools.pencil.state
        colour = state_colours(self.context.theme, dynamics.states, dynamics.colours)[state]
        return self._state_name(state), colour

    def _state_name(self, state: int, prefix: str = "") -> str:
        """The prefix goes before the number of a state that has no name."""
        name = dynamics_of(self.tabs.current.pattern.rule).state_name(state)
        return f"{name} ({state})" if name else f"{prefix}{state}"

    def _state_at(self, cell: Cell) -> str:
        """Its name, unless the state changes with every tick or is plain to see."""
        tab = self.tabs.current
        if tab.pattern.rule.states > 2 and not tab.player.running and (state := tab.pattern[cell]):
            return self._state_name(state, "state ")
        return ""

    def _bar_buttons(self) -> tuple[BarButton, ...]:
        stamps, selection = self.tools.stamps, self.tabs.current.state.selection
        titles: tuple[tuple[str, str], ...]
        if stamps.held is not None:
            titles = *_TURNS, *_FOR_STAMP
            values = {"phase": _phase(stamps.held.clip, wraps=True), "mode": stamps.mode}
        elif selection is not None:
            titles = *_TURNS, *_FOR_SELECTION
            values = {"phase": _phase(selection.lifted, wraps=False)}
        else:
            return ()
        buttons = (
            BarButton(name, title, self._key(name), values.get(name)) for name, title in titles
        )
        return *buttons, _MORE

    def _message(self, slow_job: Job | None) -> Note | None:
        if slow_job is not None:
            share = "…" if slow_job.progress is None else f" {slow_job.progress:.0%}"
            return Note(slow_job.task.label + share, f"{self._key('cancel')} cancels")
        if self.context.script and self.panels.current is None:
            message, stop = self.context.message, f"{self._key('cancel')} stops"
            text, tone = message[:2] if message else (f"Running {self.context.script}…", "plain")
            return Note(text, stop, tone)
        if (message := self.context.message) is not None:
            return Note(message.text, tone=message.tone)
        if self.tools.stamps.finds_no_place and self.pointer.hover.cell and not self.panels.current:
            return Note(
                "The stamp fits nowhere near here", f"{self._key('outcomes')} lists outcomes"
            )
        if (direction := self.tools.offscreen.direction.value) and self.panels.current is None:
            return Note(f"The pattern is {direction}", f"{self._key('fit')} shows it")
        if self.tools.cursor.cell and self.panels.current is None:
            return self.tools.cursor.hint(self.keys)
        if self.tools.stamps.held and not (self.pointer.position or self.panels.current):
            return Note("Point or touch to place the stamp", f"{self._key('cursor')} uses the keys")
        state = self.tabs.current.state
        if state.pattern or state.selection or self.panels.current or self.tools.stamps.held:
            return None
        stamp, library, run = map(self._key, ("stamp-1", "library", "run"))
        return Note(
            f"Drag to draw, or press {stamp} for a stamp or {library} for the library. {run} runs."
        )

    def _tooltip(self, name: ClickTarget) -> Note | None:
        if isinstance(name, StateTarget):
            return Note(f"Draw {self._state_name(name.state, 'state ')}", self._key("next-state"))
        if not isinstance(name, str) or self.panels.current is not None:
            return None
        key = self._key(name)
        if name.startswith("stamp-"):
            return Note(self.tools.stamps.on_keys[int(name[-1]) - 1][0], key)
        if name == "select":
            key += " or Shift+drag"
        if name == "ghost":
            key += f", and {self._key('ghost-nearer')} or {self._key('ghost-further')} for how far"
        return Note(actions.ACTIONS[name].title, key)

    def _key(self, action: str) -> str:
        return actions.key_of(action, self.keys)


def _phase(clip: Clip | None, wraps: bool) -> str:
    if clip is None or clip.first_phase is None:
        return ""
    return f"{clip.phase + 1} of {clip.period}" if wraps and clip.period else f"{clip.phase:+}"


# The painter does not compare an object with itself, so these return one object for equal values.


@lru_cache(maxsize=1)
def _same_canvas(canvas: Canvas) -> Canvas:
    return canvas


@lru_cache(maxsize=1)
def _same_layers(layers: tuple[Layer, ...]) -> tuple[Layer, ...]:
    return layers
