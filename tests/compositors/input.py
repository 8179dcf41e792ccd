"""Drives a pointer and a keyboard. Positions are logical pixels on the screen."""

from contextlib import contextmanager

BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}


def _row(first_code, names):
    return {name: code for code, name in enumerate(names, first_code)}


# Linux key codes, named after what a US keyboard has there, whatever the layout in use.
KEYS = {
    **_row(1, ["escape", *"1234567890-=", "backspace", "tab", *"qwertyuiop[]", "enter", "ctrl"]),
    **_row(30, [*"asdfghjkl;'`", "shift", *"\\zxcvbnm,./"]),
    **_row(55, ["kp*", "alt", "space", "capslock", *(f"f{n}" for n in range(1, 11)), "numlock"]),
    **_row(71, [f"kp{name}" for name in "789-456+1230."]),
    **_row(102, ["home", "up", "pageup", "left", "right", "end", "down", "pagedown"]),
    **_row(110, ["insert", "delete"]),
} | {"f11": 87, "f12": 88, "kpenter": 96, "altgr": 100, "super": 125, "paste": 135}
_SHIFTED = dict(zip('!@#$%^&*()_+{}:"~|<>?', "1234567890-=[];'`\\,./", strict=True))


class Input:
    """Subclasses supply move(x, y), button(name, down), key(name, down) and wheel(notches)."""

    def click(self, x, y, button="left"):
        self.drag((x, y), button=button)

    def drag(self, start, *points, button="left"):
        self.move(*start)
        self.button(button, True)
        for point in points:
            self.move(*point)
        self.button(button, False)

    @contextmanager
    def holding(self, *keys):
        for key in keys:
            self.key(key, True)
        yield
        for key in reversed(keys):
            self.key(key, False)

    def press(self, *chords):
        """Press and release chords such as "g", "ctrl+shift+z", "?" and "+"."""
        for chord in chords:
            *keys, key = chord[:-1].split("+")
            key += chord[-1]
            if key in _SHIFTED or key.isupper():
                keys.append("shift")
            with self.holding(*keys, _SHIFTED.get(key, key.lower())):
                pass

    def type(self, text):
        """Type ASCII text, on the US layout."""
        self.press(*("space" if character == " " else character for character in text))
