"""The limits on pattern files, the same for reading and for writing, and numbers within them."""

import re

from wlgol.errors import LimitError
from wlgol.life.counts import MAX_BITS

MAX_TEXT = 256 << 20
MAX_RUN = 1 << 31
PAIR = r"([-+]?[0-9]+)(?:\s*,\s*|\s+)([-+]?[0-9]+)"


class TooLargeError(LimitError):
    """The cells are too many to spell out, though a macrocell file might hold them."""


def text_too_long() -> TooLargeError:
    return TooLargeError(f"the text passes the limit of {MAX_TEXT >> 20} MiB")


def run_too_long() -> TooLargeError:
    return TooLargeError("a run of live cells passes the limit of 2^31")


def limited(number: int) -> int:
    if abs(number) > 1 << MAX_BITS:
        raise LimitError(f"a number passes the limit of 2^{MAX_BITS}")
    return number


def integer(digits: str) -> int:
    """The value of decimal digits with an optional sign, if it is within the limit."""
    magnitude = digits.lstrip("+-0")
    value = limited(int(magnitude[:MAX_BITS] or "0"))  # so many digits are past the limit already
    return -value if digits.startswith("-") else value


def coordinates(text: str) -> tuple[int, int] | None:
    """The x and y of `-3 20` or `-3,20`; None for any other text."""
    pair = re.fullmatch(PAIR, text.strip())
    return (integer(pair[1]), integer(pair[2])) if pair else None
