"""Plain input events: what wayland/ reports and app/ consumes.

Positions and distances are in buffer pixels, from the top-left corner of the window.
"""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Literal, NamedTuple

# Names from the CSS cursor list, which cursor-shape-v1 and cursor themes share.
Cursor = Literal[
    "default", "pointer", "crosshair", "text", "move", "grabbing",
    "n-resize", "s-resize", "e-resize", "w-resize",
    "ne-resize", "nw-resize", "se-resize", "sw-resize",
]  # fmt: skip
Edge = Literal["n", "s", "e", "w", "ne", "nw", "se", "sw"]


class Button(Enum):
    LEFT = auto()
    MIDDLE = auto()
    RIGHT = auto()


class Configured(NamedTuple):
    """The window's first size, or a change of size, scale or state."""

    width: int
    height: int
    scale: float = 1.0  # buffer pixels per logical pixel
    decorated: bool = True  # whether the compositor draws the title bar
    maximised: bool = False
    fullscreen: bool = False


class CloseRequested(NamedTuple):
    """The close button, SIGTERM or SIGHUP."""


class PointerMoved(NamedTuple):
    """Also sent on entering. During a drag the position may lie outside the window."""

    x: float
    y: float


class PointerLeft(NamedTuple):
    """The pointer left the window or was unplugged. No release follows for held buttons."""


class ButtonPressed(NamedTuple):
    button: Button
    shift: bool = False
    alt: bool = False


class ButtonReleased(NamedTuple):
    button: Button


class WheelTurned(NamedTuple):
    notches: float  # positive towards the user; fractions come from high-resolution wheels


class Scrolled(NamedTuple):
    """Touchpad scrolling. Positive values move the view right and down."""

    dx: float
    dy: float


class Pinched(NamedTuple):
    factor: float  # growth since the last event of the gesture


class Touched(NamedTuple):
    """A finger has landed or lifted, or else some have moved."""

    fingers: Mapping[int, tuple[float, float]]  # where each that is now down is, by its id


class TouchCancelled(NamedTuple):
    """The compositor has taken the fingers for itself, or the touch screen was unplugged."""


class KeyPressed(NamedTuple):
    """A press, or a repeat of a held key.

    `chord` is the same on every layout and with Caps Lock on: "ctrl+", "alt+" and "shift+" in that
    order, then a lower-case Latin letter, a digit, a punctuation mark or a name: enter, space,
    backspace, tab, escape, insert, delete, paste, left, right, up, down, home, end, pageup,
    pagedown, f1 to f12. "shift+" is absent where Shift only served to type a digit or a mark, as
    in "?". The chord is empty for a key that types text and has no Latin counterpart.

    `fallback` is a second reading, for when `chord` is not a shortcut: the French 1 key types "&",
    so its chord is "&" and its fallback is "1".
    """

    chord: str
    text: str = ""  # what the key types in the user's own layout
    repeat: bool = False
    fallback: str = ""


class Pasted(NamedTuple):
    """The text of the clipboard, which was asked for, or text dropped on the window."""

    data: bytes


class FileDropped(NamedTuple):
    path: str


class TransferFailed(NamedTuple):
    """A paste or a drop gave nothing usable."""

    reason: str


Event = (
    Configured
    | CloseRequested
    | PointerMoved
    | PointerLeft
    | ButtonPressed
    | ButtonReleased
    | WheelTurned
    | Scrolled
    | Pinched
    | Touched
    | TouchCancelled
    | KeyPressed
    | Pasted
    | FileDropped
    | TransferFailed
)
