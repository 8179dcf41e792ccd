"""The limits on pattern files, the same for reading and for writing."""

from wlgol.errors import LimitError
from wlgol.life.counts import MAX_BITS

MAX_TEXT = 256 << 20
MAX_RUN = 1 << 31


class TooLarge(LimitError):
    """The cells are too many to spell out, though a macrocell file might hold them."""


def text_too_long() -> TooLarge:
    return TooLarge(f"the text passes the limit of {MAX_TEXT >> 20} MiB")


def run_too_long() -> TooLarge:
    return TooLarge("a run of live cells passes the limit of 2^31")


def limited(number: int) -> int:
    if abs(number) > 1 << MAX_BITS:
        raise LimitError(f"a number passes the limit of 2^{MAX_BITS}")
    return number


def integer(digits: str) -> int:
    """The value of decimal digits with an optional sign, if it is within the limit."""
    magnitude = digits.lstrip("+-0")
    value = limited(int(magnitude[:MAX_BITS] or "0"))  # any more digits could not bring it back
    return -value if digits.startswith("-") else value
