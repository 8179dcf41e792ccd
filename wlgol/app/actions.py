"""The table of actions, as data. Keys, buttons, tooltips, the menu, the help and the manual use it.

What an action does is in the `handlers` of the part that it concerns.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

Keys = Mapping[str, tuple[str, ...]]  # the chords of each action
Handlers = dict[str, Callable[[], None]]  # by the name of the action

SCRIPT = "script:"  # with a script's name after it, this is an action that the table does not list


class Action(NamedTuple):
    name: str
    title: str
    keys: tuple[str, ...] = ()
    repeats: bool = False  # while its key is held
    while_typing: bool = False  # its key works while a panel takes text


GROUPS: dict[str, tuple[Action, ...]] = {
    "Time": (
        Action("run", "Run or pause", ("enter", "ctrl+enter")),
        Action("step", "Pause, or one step on", ("space",), repeats=True),
        Action("back", "One step back", ("backspace",), repeats=True),
        Action("go-to", "Go to a generation", ("ctrl+g",), while_typing=True),
        Action("again", "Go as far again", ("tab",), repeats=True),
        Action("step-size", "Set the size of a step", ("ctrl+shift+g",), while_typing=True),
        Action("reset", "Reset to the start", ("ctrl+r",)),
        Action("restart", "Make this generation 0", ("ctrl+0",)),
        Action("faster", "Faster", ("+", "="), repeats=True),
        Action("slower", "Slower", ("-",), repeats=True),
        Action("limits", "Obey or ignore a stop or loop", ("alt+l",)),
        Action("rule", "Set the rule", ("ctrl+l",), while_typing=True),
    ),
    "View": (
        Action("zoom-in", "Zoom in", ("]",), repeats=True),
        Action("zoom-out", "Zoom out", ("[",), repeats=True),
        Action("fit", "Fit the pattern", ("f",)),
        Action("fit-selection", "Fit the selection", ("shift+f",)),
        Action("go-to-place", "Go to x, y", ("ctrl+j",), while_typing=True),
        Action("hand", "Pan by dragging", ("f5",)),
        Action("follow", "Follow the pattern", ("t",)),
        Action("grid", "Grid lines", ("g",)),
        Action("labels", "Show or hide labels", ("shift+l",)),
        Action("graph", "Population graph", ("p",)),
        Action("trails", "Trails", ("h",)),
        Action("theme", "Dark or light", ("shift+d",)),
        Action("full-screen", "Full screen", ("f11",), while_typing=True),
    ),
    "Editing": (
        Action("undo", "Undo", ("ctrl+z",), repeats=True),
        Action("redo", "Redo", ("ctrl+shift+z", "ctrl+y"), repeats=True),
        Action("copy", "Copy as RLE", ("ctrl+c",)),
        Action("cut", "Cut", ("ctrl+x",)),
        Action(
            "paste", "Paste", ("ctrl+v", "shift+insert", "ctrl+shift+v", "paste"), while_typing=True
        ),
        Action("paste-in-place", "Paste where it was copied from", ("ctrl+alt+v",)),
        Action("clear", "Clear the selection", ("delete",)),
        Action("clear-outside", "Clear outside the selection", ("shift+delete",)),
        Action("shrink", "Shrink the selection to fit", ("shift+a",)),
        Action("select-all", "Select all", ("ctrl+a",)),
        Action("find", "Find the selection's copies", ("ctrl+f",), while_typing=True),
        Action("fill", "Fill selection or view at random", ("ctrl+5",)),
        Action("label", "Add or edit a label", ("l",)),
        Action("delete-label", "Delete the label"),
        Action("draw", "Draw by dragging", ("f2",)),
        Action("select", "Select by dragging", ("f4",)),
        Action("cursor", "Draw and select with the keyboard", ("k",)),
    ),
    "States and marks": (
        Action("next-state", "Next state to draw", ("s",), repeats=True),
        Action("states", "Choose the state to draw", ("shift+s",)),
        Action("marks", "History marks on or off", ("alt+h",)),
        Action("mark", "Mark the selected cells", ("alt+m",)),
        Action("clear-marks", "Clear marks and their trail", ("alt+c",)),
    ),
    "Stamps and selections": (
        Action("rotate", "Rotate", ("r",)),
        Action("rotate-back", "Rotate anticlockwise", ("shift+r",)),
        Action("flip-x", "Flip left-right", ("x",)),
        Action("flip-y", "Flip top-bottom", ("y",)),
        Action("move", "Move by dx, dy", ("ctrl+m",), while_typing=True),
        Action("phase", "Next phase", ("ctrl+space",), repeats=True),
        Action("previous-phase", "Previous phase", ("ctrl+shift+space",), repeats=True),
        Action("snap", "Snap the stamp to where it fits", ("n",)),
        Action("outcomes", "List what the stamp can make", ("shift+n",)),
        Action("ghost", "Ghost of a later generation", ("a",)),
        Action("ghost-at", "Set how far ahead the ghost is", ("alt+a",)),
        Action("ghost-nearer", "Ghost fewer generations on", ("pagedown",)),
        Action("ghost-further", "Ghost more generations on", ("pageup",)),
        Action("mode", "Next paste mode", ("m",)),
        Action("more", "Context menu", ("shift+f10",)),
        Action("cancel", "Cancel, close or deselect", ("escape",), while_typing=True),
    ),
    "Tabs": (
        Action("new", "New tab", ("ctrl+t", "ctrl+n")),
        Action("duplicate-tab", "Duplicate the tab", ("ctrl+d",)),
        Action("close-tab", "Close the tab", ("ctrl+w",)),
        Action("reopen-tab", "Reopen the last closed tab", ("ctrl+shift+t",)),
        Action("next-tab", "Next tab", ("ctrl+tab", "ctrl+pagedown"), repeats=True),
        Action("previous-tab", "Previous tab", ("ctrl+shift+tab", "ctrl+pageup"), repeats=True),
        Action("open-clipboard", "Open the clipboard in a new tab", ("ctrl+shift+o",)),
    ),
    "Files": (
        Action("open", "Open", ("ctrl+o",)),
        Action("save", "Save", ("ctrl+s",)),
        Action("save-as", "Save as", ("ctrl+shift+s",)),
        Action("export", "Export as PNG or GIF", ("ctrl+e",)),
        Action("soup", "New random soup", ("ctrl+shift+n",)),
        Action("credits", "Edit the name and comments", ("ctrl+i",), while_typing=True),
        Action("library", "Library", ("/",)),
        Action("info", "Identify, and show comments", ("i",)),
        Action("census", "List the objects", ("c",)),
        Action("menu", "Menu", ("f10",), while_typing=True),
        Action("help", "Help", ("?", "f1"), while_typing=True),
        Action("quit", "Quit", ("ctrl+q",), while_typing=True),
    ),
}

FAR = 8  # times as far as an arrow alone
DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
ARROWS = tuple(Action(name, f"Pan or nudge {name}", (name,), repeats=True) for name in DIRECTIONS)
FAR_ARROWS = tuple(
    Action(f"far-{name}", f"Pan or nudge {name} by 8", (f"shift+{name}",), repeats=True)
    for name in DIRECTIONS
)
STAMPS = tuple(Action(f"stamp-{key}", f"Stamp {key}", (str(key),)) for key in range(1, 10))
STORES = tuple(
    Action(f"store-{key}", f"Put the selection on stamp {key}", (f"alt+{key}",))
    for key in range(1, 10)
)
TITLE_BAR = Action("minimise", "Minimise"), Action("maximise", "Maximise"), Action("close", "Close")

# These actions first close a panel that takes text, and the panel keeps what was typed.
ENDS_TYPING = frozenset(("open", "save", "save-as", "next-tab", "previous-tab"))

# The help lists these with the actions of their group.
GESTURES = {
    "View": (("Wheel, pinch", "Zoom about the pointer"), ("Middle drag", "Pan; so do two fingers")),
    "Editing": (
        ("Left drag", "Draw, or erase from a live cell"),
        ("Right drag", "Erase"),
        ("Shift+drag", "Select; then drag to move"),
        ("Shift+click", "Resize the selection"),
        ("Shift+double click", "Select an object"),
        ("Drag a label", "Move it; Delete removes it"),
        ("Right click", "Menu of a selection or a label"),
    ),
    "States and marks": (("Alt+click", "Pick the state under the pointer"),),
}

ACTIONS = {
    action.name: action
    for group in (*GROUPS.values(), STAMPS, STORES, ARROWS, FAR_ARROWS, TITLE_BAR)
    for action in group
}
DEFAULT_KEYS: Keys = {name: action.keys for name, action in ACTIONS.items()}

_KEY_NAMES = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn"}


def spelled(chord: str) -> str:
    """A chord as it is printed: "ctrl+shift+z" is "Ctrl+Shift+Z"."""
    return "+".join(_KEY_NAMES.get(part) or part.title() for part in chord.split("+"))


def key_of(name: str, keys: Keys) -> str:
    return spelled(keys[name][0]) if keys.get(name) else ""


def manual(keys: Keys, most_keys: int = 2) -> dict[str, list[tuple[str, str]]]:
    """For each group, what to do and what it does."""

    def keys_of(actions: tuple[Action, ...], usual: str) -> str:
        if all(keys[action.name] == action.keys for action in actions):
            return usual
        return " ".join(key_of(action.name, keys) for action in actions)

    extra = {
        "View": [
            (keys_of(ARROWS, "Arrows"), "Pan, or nudge what is in hand"),
            (keys_of(FAR_ARROWS, "Shift+arrows"), "The same, eight times as far"),
        ],
        "Stamps and selections": [
            (keys_of(STAMPS, "1 to 9"), "Take a stamp; a click places it"),
            (keys_of(STORES, "Alt+1 to 9"), "Put the selection on a stamp key"),
        ],
    }
    return {
        group: [
            *GESTURES.get(group, ()),
            *extra.get(group, ()),
            *(
                (" or ".join(map(spelled, keys[action.name][:most_keys])), action.title)
                for action in actions
                if keys[action.name]
            ),
        ]
        for group, actions in GROUPS.items()
    }
