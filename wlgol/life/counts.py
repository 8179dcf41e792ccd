"""Numbers of generations as people type them."""

import re

from wlgol.errors import LimitError

MAX_BITS = 1024
MAX_GENERATIONS = 1 << MAX_BITS

_WHOLE = r"[0-9]+|[0-9]{1,3}(?:[,_ ][0-9]{3})+"
_POWER = r"([0-9]+) *(?:\^|\*\*) *([0-9]+)"
_SCIENTIFIC = r"([0-9]+)(?:\.([0-9]*))?[eE]\+?([0-9]+)"


def parse_generations(text: str) -> int:
    """Read `1000`, `1,000`, `1e9` or `2^40` exactly.

    Raises ValueError for anything else, and LimitError past 2^1024.
    """
    text = " ".join(text.split())
    if re.fullmatch(_WHOLE, text):
        return _whole(re.sub("[,_ ]", "", text))
    if match := re.fullmatch(_POWER, text):
        return _power(_whole(match[1]), _whole(match[2]))
    if match := re.fullmatch(_SCIENTIFIC, text):
        decimals = (match[2] or "").rstrip("0")
        exponent = _whole(match[3]) - len(decimals)
        if exponent >= 0:
            return _limited(_whole(match[1] + decimals) * _power(10, exponent))
    raise ValueError(f"{text!r} is not a whole number such as 1000, 1e9 or 2^40")


def _whole(digits: str) -> int:
    # int() refuses thousands of digits, and the first MAX_BITS of them are already past the limit.
    return _limited(int(digits.lstrip("0")[:MAX_BITS] or "0"))


def _power(base: int, exponent: int) -> int:
    return _limited(base ** min(exponent, MAX_BITS + 1))


def _limited(count: int) -> int:
    if count > MAX_GENERATIONS:
        raise LimitError(f"the limit on generations is 2^{MAX_BITS}")
    return count
