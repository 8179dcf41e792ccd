"""Keeps other people's text from acting as anything but text."""

import re

# Controls (escape codes and line breaks among them), the other line separators, the marks that
# reorder a line, and the surrogates that stand for undecodable bytes in file names.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """The text made safe for a terminal, or for one line of a file."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: " " if found[0].isspace() else "\ufffd", text)
