"""The notations of Larger than Life, and its grids."""

import re
from typing import NamedTuple

from wlgol.errors import RuleError
from wlgol.kernels.sum_plan import Intervals
from wlgol.life.families.grids import MAX_SIDE
from wlgol.life.families.larger.intervals import merged
from wlgol.life.families.larger.shapes import WideNeighbourhood, parse_neighbourhood
from wlgol.life.families.life_like_notations import MAX_STATES
from wlgol.trees.geometry import Grid

_N = "([0-9]{1,10})"
_LIST = r"((?:[0-9]{1,10}(?:(?:-|\.\.)[0-9]{1,10})?(?:,(?=[0-9])|(?![0-9])))*)"
_EVANS = ",".join([_N] * 5)
_CATAGOLUE = rf"(?:G{_N})?R{_N}B{_N}T{_N}S{_N}T{_N}"
_CATAGOLUE_MASKS = rf"(?:G{_N})?R([1-9])B([0-9A-F]+)S([0-9A-F]+)(Z?)"
_CLASSIC = rf"R{_N},C{_N},M([01]),S{_N}\.\.{_N},B{_N}\.\.{_N}(?:,N(.+))?"
_HROT = rf"R{_N},C{_N},S{_LIST},B{_LIST}(?:,N(.+))?"


class Counting(NamedTuple):
    """A rule as it is written."""

    spelling: str  # canonical
    neighbourhood: WideNeighbourhood
    states: int
    counts_itself: bool
    births: Intervals
    survivals: Intervals


def parse_counting(text: str) -> Counting | None:
    """Read a rule with no grid and no spaces; None if it is not of this family."""
    text = text.upper()
    if match := re.fullmatch(_EVANS, text):
        text = "R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*match.groups())
    if match := re.fullmatch(_CATAGOLUE, text):
        text = "R{1},C{0},M1,S{4}..{5},B{2}..{3},NM".format(*match.groups("0"))
    if match := re.fullmatch(_CATAGOLUE_MASKS, text):
        r, zero = int(match[2]), "0," if match[5] else ""
        survivals, births = zero + _counts_in_mask(match[4], r), _counts_in_mask(match[3], r)
        return _hrot(r, int(match[1] or 0), survivals, births, "M")
    if match := re.fullmatch(_CLASSIC, text):
        return _classic(*map(int, match.groups()[:-1]), shape=match[8] or "M")
    if match := re.fullmatch(_HROT, text):
        return _hrot(int(match[1]), int(match[2]), match[3], match[4], match[5] or "M")
    if re.fullmatch(r"R[0-9]+,[^|]*", text):
        raise RuleError(
            "Larger than Life is written as R5,C0,M1,S34..58,B34..45,NM or R5,C2,S33-57,B34-45"
        )
    return None


def _classic(*numbers: int, shape: str) -> Counting:
    r, c, m, s_first, s_last, b_first, b_last = numbers
    states = _states(c)
    neighbourhood = parse_neighbourhood(shape, r, states)
    _check_counts(max(numbers[3:]), neighbourhood, counts_itself=True)  # as Golly 3 allows
    counts = f"S{s_first}..{s_last},B{b_first}..{b_last}"
    spelling = f"R{r},C{0 if states == 2 else states},M{m},{counts},N{shape}"
    births, survivals = merged([(b_first, b_last)]), merged([(s_first, s_last)])
    return Counting(spelling, neighbourhood, states, bool(m), births, survivals)


def _hrot(r: int, c: int, survival_list: str, birth_list: str, shape: str) -> Counting:
    states = _states(c)
    neighbourhood = parse_neighbourhood(shape, r, states)
    births, survivals = _parse_list(birth_list), _parse_list(survival_list)
    highest = max((last for _, last in births + survivals), default=0)
    _check_counts(highest, neighbourhood, counts_itself=False)
    counts = f"S{_spell_list(survivals)},B{_spell_list(births)}"
    spelling = (
        f"R{r},C{0 if states == 2 else states},{counts}{'' if shape == 'M' else ',N' + shape}"
    )
    return Counting(spelling, neighbourhood, states, False, births, survivals)


def _counts_in_mask(digits: str, r: int) -> str:
    """Catagolue's mask has a bit for each count of neighbours, of which the lowest is for 1."""
    if len(digits) != r * (r + 1):
        raise RuleError(f"at range {r}, B and S each take {r * (r + 1)} hexadecimal digits")
    mask = int(digits, 16)
    return ",".join(str(bit + 1) for bit in range(mask.bit_length()) if mask >> bit & 1)


def _states(number: int) -> int:
    if number > MAX_STATES:
        raise RuleError(f"the number of states, C, is at most {MAX_STATES}")
    return max(number, 2)


def _check_counts(highest: int, neighbourhood: WideNeighbourhood, counts_itself: bool) -> None:
    total = neighbourhood.totals[1] * max(neighbourhood.state_weights, default=1)
    total -= neighbourhood.centre_excess(counts_itself)
    if highest > total:
        raise RuleError(f"the count {highest} is above the neighbourhood's total of {total}")


def _parse_list(text: str) -> Intervals:
    items = re.findall(r"([0-9]+)(?:[-.]+([0-9]+))?", text)
    intervals = [(int(first), int(last or first)) for first, last in items]
    for first, last in intervals:
        if first > last:
            raise RuleError(f"the counts {first}-{last} run backwards")
    return merged(intervals)


def _spell_list(intervals: Intervals) -> str:
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in intervals)


def parse_wide_grid(text: str, reach: int) -> Grid:
    """The grid named by what follows the colon. As in Golly, a side is twice the reach at least."""
    match = re.fullmatch(rf"([TP]){_N}(?:,{_N})?", text.upper())
    if match is None:
        raise RuleError("Larger than Life runs on a torus or a plane, such as :T300,200 or :P300")
    width, height = (max(int(side), 2 * reach) for side in (match[2], match[3] or match[2]))
    if max(width, height) > MAX_SIDE:
        raise RuleError(f"a side of a grid is at most {MAX_SIDE:,}")
    return Grid("T" if match[1] == "T" else "P", width, height)
