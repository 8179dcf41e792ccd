"""The one table of actions. Keys, buttons, tooltips, the menu, the help and the manual use it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from wlgol.app.effects import Fullscreen, Maximise, Request
from wlgol.app.piece import Piece

if TYPE_CHECKING:
    from wlgol.app.app import App

Keys = Mapping[str, tuple[str, ...]]  # the chords of each action


class Action(NamedTuple):
    name: str
    title: str
    keys: tuple[str, ...]
    run: Callable[["App"], None]
    repeats: bool = False  # while its key is held


def _stamp(key: int) -> Action:
    return Action(f"stamp-{key}", f"Stamp {key}", (str(key),), lambda app: app.take_stamp(key))


def _arrow(name: str, dx: int, dy: int) -> Action:
    return Action(name, f"Pan or nudge {name}", (name,), lambda app: app.arrow(dx, dy), True)


GROUPS: dict[str, tuple[Action, ...]] = {
    "Time": (
        Action("run", "Run or pause", ("enter",), lambda app: app.player.toggle()),
        Action(
            "step", "Pause, or one generation on", ("space",), lambda app: app.player.step(), True
        ),
        Action(
            "back", "One generation back", ("backspace",), lambda app: app.player.step_back(), True
        ),
        Action(
            "go-to", "Go to a generation", ("ctrl+g",), lambda app: app.panels.ask_for_generation()
        ),
        Action("again", "Go as far again", ("tab",), lambda app: app.player.stride_again(), True),
        Action("reset", "Reset to the start", ("ctrl+r",), lambda app: app.player.reset()),
        Action("faster", "Faster", ("+", "="), lambda app: app.player.change_speed(1), True),
        Action("slower", "Slower", ("-",), lambda app: app.player.change_speed(-1), True),
        Action("rule", "Set the rule", ("ctrl+l",), lambda app: app.panels.ask_for_rule()),
    ),
    "View": (
        Action("zoom-in", "Zoom in", ("]",), lambda app: app.pointer.zoom(1), True),
        Action("zoom-out", "Zoom out", ("[",), lambda app: app.pointer.zoom(-1), True),
        Action("fit", "Fit the pattern", ("f",), lambda app: app.viewport.fit(app.state.pattern)),
        Action("follow", "Follow the pattern", ("t",), lambda app: app.toggle_following()),
        Action("grid", "Grid lines", ("g",), lambda app: app.viewport.toggle_grid_lines()),
        Action("graph", "Population graph", ("p",), lambda app: app.toggle_graph()),
        Action("trails", "Trails", ("h",), lambda app: app.player.toggle_trails()),
        Action(
            "full-screen",
            "Full screen",
            ("f11",),
            lambda app: app.request(Fullscreen(not app.viewport.window.fullscreen)),
        ),
    ),
    "Editing": (
        Action("undo", "Undo", ("ctrl+z",), lambda app: app.undo(), True),
        Action("redo", "Redo", ("ctrl+shift+z",), lambda app: app.redo(), True),
        Action("copy", "Copy as RLE", ("ctrl+c",), lambda app: app.clipboard.copy()),
        Action("cut", "Cut", ("ctrl+x",), lambda app: app.clipboard.cut()),
        Action("paste", "Paste", ("ctrl+v",), lambda app: app.request(Request.PASTE)),
        Action("clear", "Clear the selection", ("delete",), lambda app: app.editor.clear()),
        Action("select-all", "Select all", ("ctrl+a",), lambda app: app.editor.select_all()),
        Action(
            "fill",
            "Fill selection or view at random",
            ("ctrl+5",),
            lambda app: app.editor.fill_at_random(app.viewport.cells_in_view),
        ),
        Action("draw", "Draw by dragging", ("f2",), lambda app: app.editor.use("draw")),
        Action("select", "Select by dragging", ("f4",), lambda app: app.editor.use("select")),
        Action("next-state", "Next state to draw", ("s",), lambda app: app.editor.next_ink(), True),
    ),
    "Stamps and selections": (
        Action("rotate", "Rotate", ("r",), lambda app: app.editor.transform(Piece.rotated)),
        Action(
            "flip-x", "Flip left-right", ("x",), lambda app: app.editor.transform(Piece.flipped_x)
        ),
        Action(
            "flip-y", "Flip top-bottom", ("y",), lambda app: app.editor.transform(Piece.flipped_y)
        ),
        Action("phase", "Next phase", ("ctrl+space",), lambda app: app.editor.next_phase(), True),
        Action("mode", "Next paste mode", ("m",), lambda app: app.editor.next_mode()),
        Action("cancel", "Cancel, close or drop", ("escape",), lambda app: app.cancel()),
    ),
    "Files": (
        Action("new", "New", ("ctrl+n",), lambda app: app.files.new()),
        Action("open", "Open", ("ctrl+o",), lambda app: app.files.choose()),
        Action("save", "Save", ("ctrl+s",), lambda app: app.saving.save()),
        Action("save-as", "Save as", ("ctrl+shift+s",), lambda app: app.saving.choose_name()),
        Action("library", "Library", ("/",), lambda app: app.panels.library()),
        Action("info", "Identify, and show comments", ("i",), lambda app: app.panels.information()),
        Action("menu", "Menu", ("f10",), lambda app: app.panels.menu()),
        Action("help", "Help", ("?", "f1"), lambda app: app.panels.help()),
        Action("quit", "Quit", ("ctrl+q",), lambda app: app.request(Request.QUIT)),
    ),
}

STAMPS = tuple(_stamp(key) for key in range(1, 10))
ARROWS = (_arrow("left", -1, 0), _arrow("right", 1, 0), _arrow("up", 0, -1), _arrow("down", 0, 1))
TITLE_BAR = (
    Action("minimise", "Minimise", (), lambda app: app.request(Request.MINIMISE)),
    Action(
        "maximise",
        "Maximise",
        (),
        lambda app: app.request(Maximise(not app.viewport.window.maximised)),
    ),
    Action("close", "Close", (), lambda app: app.request(Request.QUIT)),
)

# The help lists these with the actions of their group.
GESTURES = {
    "View": (("Wheel, pinch", "Zoom about the pointer"), ("Middle drag", "Pan; so do two fingers")),
    "Editing": (
        ("Left drag", "Draw, or erase from a live cell"),
        ("Right drag", "Erase"),
        ("Shift+drag", "Select; then drag to move"),
    ),
}

ACTIONS = {
    action.name: action
    for group in (*GROUPS.values(), STAMPS, ARROWS, TITLE_BAR)
    for action in group
}
DEFAULT_KEYS: Keys = {name: action.keys for name, action in ACTIONS.items()}

_KEY_NAMES = {"escape": "Esc", "pageup": "Page Up", "pagedown": "Page Down"}


def spelled(chord: str) -> str:
    """A chord as it is printed: "ctrl+shift+z" is "Ctrl+Shift+Z"."""
    return _KEY_NAMES.get(chord) or chord.title()


def key_of(name: str, keys: Keys) -> str:
    return spelled(keys[name][0]) if keys[name] else ""


def manual(keys: Keys) -> dict[str, list[tuple[str, str]]]:
    """For each group, what to do and what it does."""

    def run_of(actions: tuple[Action, ...], usual: str) -> str:
        if all(keys[action.name] == action.keys for action in actions):
            return usual
        return " ".join(key_of(action.name, keys) for action in actions)

    extra = {
        "View": [(run_of(ARROWS, "Arrows"), "Pan, or nudge the selection")],
        "Stamps and selections": [(run_of(STAMPS, "1 to 9"), "Take a stamp; a click places it")],
    }
    return {
        group: [
            *GESTURES.get(group, ()),
            *extra.get(group, ()),
            *(
                (" or ".join(map(spelled, keys[action.name][:2])), action.title)
                for action in actions
                if keys[action.name]
            ),
        ]
        for group, actions in GROUPS.items()
    }
