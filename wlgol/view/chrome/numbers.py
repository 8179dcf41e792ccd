"""Numbers of any size, written short enough for a bar."""

from fractions import Fraction

from wlgol.trees.geometry import Box

LONGEST_EXACT = 10**15


def count(number: int) -> str:
    """Every digit while they fit, then the first five and an exponent."""
    if -LONGEST_EXACT < number < LONGEST_EXACT:
        return f"{number:,}"
    digits = str(abs(number))
    return f"{'-' * (number < 0)}{digits[0]}.{digits[1:5]}e{len(digits) - 1}"


def rate(per_second: float) -> str:
    if per_second >= 999.5e12:
        digits = str(int(per_second))
        return f"{digits[0]}e{len(digits) - 1} / s"
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if per_second >= size * 0.9995:
            return f"{per_second / size:.3g}{suffix} / s"
    return f"{per_second:.3g} / s"


def zoom(cell_size: Fraction) -> str:
    """Describe a cell's size in logical pixels."""
    if cell_size >= 1:
        return f"{float(cell_size):.3g} px per cell"
    if cell_size > Fraction(1, 1000):
        return f"{float(1 / cell_size):.3g} cells per px"
    return f"2^{(int(1 / cell_size) - 1).bit_length()} cells per px"


def size(box: Box) -> str:
    return f"{count(box[2])} × {count(box[3])}"


def position(x: int, y: int) -> str:
    """Without the commas of `count`, since a comma separates the pair."""
    return f"{count(x).replace(',', '')}, {count(y).replace(',', '')}"
