"""One line of editable text."""

from wlgol.events import KeyPressed
from wlgol.formats.text import printable

LONGEST = 4096


class Field:
    def __init__(self, text: str = "", selected: bool = False) -> None:
        self.text = text
        self.caret = len(text)
        self.selected = selected  # all of it, so that typing replaces it

    def insert(self, text: str) -> None:
        self._replace(self.caret, self.caret, printable(text[:LONGEST]))

    def key(self, event: KeyPressed) -> bool:
        """Whether the key was one that edits."""
        caret, end = self.caret, len(self.text)
        match event.chord:
            case "backspace":
                self._replace(max(caret - 1, 0), caret)
            case "delete":
                self._replace(caret, caret + 1)
            case "ctrl+backspace":
                kept = self.text[:caret].rstrip(" /")
                self._replace(max(kept.rfind(" "), kept.rfind("/")) + 1, caret)
            case "ctrl+u":
                self._replace(0, caret)
            case "ctrl+a":
                self.selected = True
            case "left" | "right" | "home" | "end":
                moves = {"left": caret - 1, "right": caret + 1, "home": 0, "end": end}
                self.caret, self.selected = max(0, min(moves[event.chord], end)), False
            case chord if event.text.isprintable() and not chord.startswith(("ctrl+", "alt+")):
                if not event.text:
                    return False
                self.insert(event.text)
            case _:
                return False
        return True

    def _replace(self, start: int, end: int, text: str = "") -> None:
        if self.selected:
            start, end, self.selected = 0, len(self.text), False
        self.text = (self.text[:start] + text + self.text[end:])[:LONGEST]
        self.caret = min(start + len(text), LONGEST)
