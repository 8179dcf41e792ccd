"""Describes what the app shows as a Scene."""

from functools import lru_cache

from wlgol.app import actions
from wlgol.app.app import App
from wlgol.app.clock import EXPONENTIAL
from wlgol.life.dynamics import Box
from wlgol.life.pattern import planes_of
from wlgol.life.rule import dynamics_of
from wlgol.view.chrome import border, graph, notes, numbers
from wlgol.view.chrome.notes import Choice, Note
from wlgol.view.chrome.part import Part, Style, box_of
from wlgol.view.chrome.statusbar import Status, StatusBar, room_for, status_bar
from wlgol.view.chrome.toolbar import Toolbar, toolbar
from wlgol.view.scene import Canvas, Layer, Overlays, Readout, Scene

_TURNS = (("rotate", "Rotate"), ("flip-x", "Mirror"), ("flip-y", "Flip"), ("phase", "Phase"))
_FOR_SELECTION = (("copy", "Copy"), ("clear", "Clear"), ("fill", "Fill"), ("info", "Identify"))


class Composer:
    """Composes the chrome afresh after anything but a tick, so no source of change is forgotten.

    That is cheap, since every part is cached. For a tick it checks the little that one can alter.
    """

    _status: StatusBar
    _canvas: Canvas

    def __init__(self, app: App) -> None:
        self._app = app
        self._tick_inputs: object = None
        self._layers: tuple[Layer, ...] = ()
        self._graph: Readout | None = None

    def invalidate(self) -> None:
        self._tick_inputs = None

    def scene(self) -> Scene:
        app = self._app
        app.observe()
        workspace, log = app.workspace, app.log
        state = workspace.history.state
        pattern = state.now.pattern
        generation, population = (
            numbers.count(pattern.generation),
            numbers.count(pattern.population),
        )
        rooms = room_for(generation), room_for(population)
        tick_inputs = (
            rooms,
            not pattern,
            not state.past,
            not workspace.history.undoable,
            not workspace.history.redoable,
            workspace.message,
            app.player.achieved,
            app.viewport.camera,
            log and log.axes,
        )
        if tick_inputs != self._tick_inputs:
            self._tick_inputs = tick_inputs
            self._compose(rooms)
        status, overlays = self._status, app.marks.overlays
        readouts = status.generation.readouts(generation) + status.population.readouts(population)
        if log is not None and self._graph is not None:
            readouts += (self._graph._replace(text=log.columns),)
        if app.player.trails:
            overlays = Overlays(overlays.preview, overlays.selection, state.now.trail)
        return Scene(self._size, self._canvas, planes_of(pattern), overlays, self._layers, readouts)

    def _compose(self, rooms: tuple[int, int]) -> None:
        app = self._app
        viewport, pointer, style = app.viewport, app.pointer, app.style
        self._size = viewport.window.width, viewport.window.height
        # What is hovered depends on the layout and shows in it, so compose until the two agree.
        for _ in range(3):
            hovered = pointer.spot, pointer.cell
            parts = self._parts(rooms, style)
            pointer.spots = tuple(spot for part in parts for spot in part.spots)
            if (pointer.spot, pointer.cell) == hovered:
                break
        layers = tuple(layer for part in parts for layer in part.layers)
        if layers != self._layers:  # the painter is quickest with the very same tuple
            self._layers = layers
        rule, selection = app.state.pattern.rule, app.state.selection
        self._canvas = _shared(
            Canvas(
                viewport.canvas,
                viewport.camera,
                style.theme,
                style.scale,
                viewport.grid_lines,
                rule.states,
                dynamics_of(rule).grid,
            )
        )
        stamp = app.editor.stamp
        app.marks.want(stamp and stamp.piece, pointer.cell, selection and selection.box)

    def _parts(self, rooms: tuple[int, int], style: Style) -> list[Part]:
        app = self._app
        canvas, spot = app.viewport.canvas, app.pointer.spot
        hovered = spot and spot.target
        self._status = status_bar(self._status_fields(rooms), style)
        over = []
        above_strip = canvas
        if choices := self._strip_choices():
            over.append(notes.strip(choices, hovered, canvas, style))
            above_strip = *canvas[:3], canvas[3] - style.px(notes.HEIGHT + notes.GAP)
        if app.panels.current is not None:
            over.append(app.panels.current.part(canvas, style))
        if (message := self._message()) is not None:
            over.append(notes.note(message, above_strip, canvas[2] // 2, False, style))
        if spot is not None and isinstance(hovered, str) and (tip := self._tooltip(hovered)):
            left, top, width, _ = spot.box
            if top < canvas[1] or (top >= canvas[1] + canvas[3] and message is None):
                over.append(notes.note(tip, canvas, left + width // 2, top < canvas[1], style))
        if app.viewport.has_own_border:
            over.append(border.outline(*self._size, style))
        bars = toolbar(self._toolbar(hovered), style), self._status.part
        return [*bars, self._graph_part(over, style), *over]

    def _graph_part(self, over: list[Part], style: Style) -> Part:
        """The graph gives way to anything that would cover it: readouts are always drawn last."""
        self._graph = None
        if self._app.log is None:
            return Part()
        part, readout = graph.graph(self._app.log.axes, self._app.viewport.canvas, style)
        box = box_of(part.layers[0])
        if any(_overlap(box, box_of(layer)) for other in over for layer in other.layers):
            return Part()
        self._graph = readout
        return part

    def _toolbar(self, hovered: str | int | None) -> Toolbar:
        app = self._app
        history, stamp = app.workspace.history, app.editor.stamp
        lit = {
            f"stamp-{stamp.key}" if stamp else app.editor.tool: True,
            "grid": app.viewport.grid_lines,
            app.panels.opener or "": True,
        }
        dimmed = {"undo": not history.undoable, "redo": not history.redoable}
        rate = app.player.clock.rate
        return Toolbar(
            self._size[0],
            app.viewport.has_own_title_bar,
            app.player.running,
            "Doubling" if rate == EXPONENTIAL else numbers.rate(rate),
            tuple(pattern for _, pattern in app.stamps),
            frozenset(name for name, is_lit in lit.items() if is_lit),
            frozenset(name for name, is_dim in dimmed.items() if is_dim),
            hovered,
        )

    def _status_fields(self, rooms: tuple[int, int]) -> Status:
        app = self._app
        state, cell, achieved = app.state, app.pointer.cell, app.player.achieved
        return Status(
            self._size,
            state.document.name,
            state.is_edited,
            *rooms,
            rule=str(state.pattern.rule),
            rate="" if achieved is None else numbers.rate(achieved),
            selection=numbers.size(state.selection.box) if state.selection else "",
            state=str(app.editor.ink) if state.pattern.rule.states > 2 else "",
            position="" if cell is None else numbers.position(*cell),
            zoom=numbers.zoom(app.viewport.cell_size),
        )

    def _strip_choices(self) -> tuple[Choice, ...]:
        app = self._app
        titles: tuple[tuple[str, str], ...]
        if app.editor.stamp is not None:
            titles = (*_TURNS, ("mode", f"Mode: {app.editor.mode}"), ("cancel", "Drop"))
        elif app.state.selection is not None:
            titles = (*_TURNS, *_FOR_SELECTION)
        else:
            return ()
        keys = app.settings.keys
        return tuple(Choice(name, title, actions.key_of(name, keys)) for name, title in titles)

    def _message(self) -> Note | None:
        app, workspace = self._app, self._app.workspace
        keys = app.settings.keys
        for queue in (workspace.jobs, workspace.saves, workspace.lookups, workspace.stamp_changes):
            if (job := queue.current) is not None and job.slow:
                share = "…" if job.progress is None else f" {job.progress:.0%}"
                return Note(job.label + share, f"{actions.key_of('cancel', keys)} cancels")
        if workspace.message is not None:
            return Note(workspace.message.text, tone=workspace.message.tone)
        if app.state.pattern or app.panels.current or app.editor.stamp or app.state.selection:
            return None
        stamp, library, run = (actions.key_of(name, keys) for name in ("stamp-1", "library", "run"))
        return Note(
            f"Drag to draw, or press {stamp} for a stamp or {library} for the library. {run} runs."
        )

    def _tooltip(self, name: str) -> Note | None:
        app = self._app
        if name not in actions.ACTIONS or app.panels.current is not None:
            return None
        key = actions.key_of(name, app.settings.keys)
        if name.startswith("stamp-"):
            return Note(app.stamps[int(name[-1]) - 1][0], key)
        if name == "select":
            key += " or Shift+drag"
        return Note(actions.ACTIONS[name].title, key)


@lru_cache(maxsize=1)
def _shared(canvas: Canvas) -> Canvas:
    """One object for equal canvases, which the painter then need not compare."""
    return canvas


def _overlap(first: Box, second: Box) -> bool:
    return all(
        first[axis] < second[axis] + second[axis + 2]
        and second[axis] < first[axis] + first[axis + 2]
        for axis in (0, 1)
    )
