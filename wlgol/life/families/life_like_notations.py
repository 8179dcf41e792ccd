"""The notations for a rule's transitions: births and survivals, MAP, and Wolfram's numbers."""

import binascii
import re
from typing import NamedTuple

from wlgol.errors import RuleError
from wlgol.life.families import neighbourhoods as hoods
from wlgol.life.families.neighbourhoods import CENTRE, NEIGHBOURHOODS, Shape

MAX_STATES = 256
_MAX_LENGTH = 250  # well past the longest rule in these notations


class Transitions(NamedTuple):
    spelling: str  # canonical
    table: bytes  # as written, before B0 is rewritten
    shape: Shape = hoods.MOORE
    states: int = 2
    is_generations: bool = False


def parse_transitions(text: str) -> Transitions | None:
    """Read a rule with no grid and no spaces; None if it is in none of these notations."""
    if len(text) > _MAX_LENGTH and not re.match(r"[Rr][0-9]", text):  # Larger than Life's can be
        raise RuleError("too long to be a rule")
    return _wolfram(text) or _map(text) or _births_and_survivals(text.lower())


def _wolfram(text: str) -> Transitions | None:
    if not re.fullmatch(r"[Ww][0-9]+", text):
        return None
    number = int(text[1:])
    if number % 2 or number > 254:
        raise RuleError("a one-dimensional rule is an even number from 0 to 254")
    # Time runs down the plane: a cell is born of the three above it, and never dies.
    table = bytes(1 if cells & CENTRE else number >> (cells >> 6) & 1 for cells in NEIGHBOURHOODS)
    return Transitions(f"W{number}", table)


_MAP_SHAPES = {86: hoods.MOORE, 22: hoods.HEXAGONAL, 6: hoods.VON_NEUMANN}


def _map(text: str) -> Transitions | None:
    if text[:3].upper() != "MAP":
        return None
    # A slash is also a base64 digit, so only the length tells where the table ends.
    for length, shape in _MAP_SHAPES.items():
        digits = f"([A-Za-z0-9+/]{{{length}}})(?:==)?"
        if match := re.fullmatch(digits + "(?:/[CGcg]?([0-9]+))?", text[3:]):
            packed = binascii.a2b_base64(match[1] + "==")
            table = _unpack_map(packed, shape)
            spelling = "MAP" + binascii.b2a_base64(packed).decode()[:length]
            if match[2] is None:
                return Transitions(spelling, table, shape)
            return _generations(spelling, table, shape, int(match[2]))
    if text.lower().endswith(("history", "super", "investigator")):
        return None
    raise RuleError("MAP needs 86, 22 or 6 base64 characters")


def _unpack_map(packed: bytes, shape: Shape) -> bytes:
    """Widen a table over a shape's cells, top bit first, to all nine."""
    used = [1 << bit for bit in range(9) if (shape.mask | CENTRE) >> bit & 1]
    indices = (
        sum(1 << place for place, cell in enumerate(used) if cells & cell)
        for cells in NEIGHBOURHOODS
    )
    return bytes(packed[index // 8] >> (7 - index % 8) & 1 for index in indices)


_COUNTS = r"(?:[0-9]-?[aceijkmnopqrtwyz]*)*"
_B, _S = rf"(?P<births>{_COUNTS})", rf"(?P<survivals>{_COUNTS})"
_STATES = r"(?P<states>[0-9]+)"
_LAST_STATES = rf"(?:(?:/[cg]?|g){_STATES})?"
_ORDERS = (
    rf"b{_B}(?:/?s|/|$){_S}{_LAST_STATES}",  # B3/S23, B3S23, B3/23, B2, B2/S345/C4
    rf"s{_S}(?:/?b|/|$){_B}{_LAST_STATES}",  # S23/B3
    rf"{_S}/b?{_B}{_LAST_STATES}",  # 23/3, 345/2/4
    rf"{_B}/s{_S}{_LAST_STATES}",  # 3/S23
    rf"g{_STATES}/?b{_B}/?s{_S}",  # g4b2s345
)


def _births_and_survivals(text: str) -> Transitions | None:
    # The shape's letter ends the rule or comes just before the number of states.
    text = text.replace("_", "/")
    shape = hoods.MOORE
    if suffix := re.search(r"[hv](?=(/[cg]?[0-9]+)?$)", text):
        shape = hoods.SHAPES[suffix[0].upper()]
        text = text[: suffix.start()] + text[suffix.end() :]
    match = next(filter(None, (re.fullmatch(order, text) for order in _ORDERS)), None)
    if match is None:
        return None

    births = _parse_counts(match["births"], shape)
    survivals = _parse_counts(match["survivals"], shape)
    table = hoods.table_of(births, survivals)
    born, survive = _spell_counts(births, shape), _spell_counts(survivals, shape)
    if match["states"] is None:
        return Transitions(f"B{born}/S{survive}{shape.suffix}", table, shape)
    return _generations(f"{survive}/{born}", table, shape, int(match["states"]), shape.suffix)


def _generations(
    stem: str, table: bytes, shape: Shape, states: int, suffix: str = ""
) -> Transitions:
    if not 2 <= states <= MAX_STATES:
        raise RuleError(f"a Generations rule has from 2 to {MAX_STATES} states")
    if table[0]:
        raise RuleError("Generations rules with B0 are not supported")
    return Transitions(f"{stem}/{states}{suffix}", table, shape, states, is_generations=True)


def _parse_counts(text: str, shape: Shape) -> int:
    """The set of neighbourhoods that one half of a rule names, such as `2-a34q`."""
    named: dict[int, int] = {}
    for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", text):
        count = int(digit)
        if count > shape.size:
            raise RuleError(f"a cell has only {shape.size} neighbours")
        if letters and shape == hoods.VON_NEUMANN:
            raise RuleError("von Neumann rules take no letters; write the rule as a MAP")
        if unknown := set(letters) - set(hoods.letters_for(count, shape)):
            raise RuleError(f"there is no arrangement {count}{min(unknown)}")
        every = hoods.with_count(shape, count)
        picked = sum(hoods.with_letter(count, letter, shape) for letter in set(letters))
        if minus or not letters:
            named[count] = named.get(count, every) & ~picked if letters else every
        else:
            named[count] = named.get(count, 0) | picked
    return sum(named.values())


def _spell_counts(named: int, shape: Shape) -> str:
    parts = []
    for count in range(shape.size + 1):
        every = hoods.with_count(shape, count)
        if named & every == every:
            parts.append(str(count))
        elif named & every:
            letters = hoods.letters_for(count, shape)
            present = "".join(e for e in letters if named & hoods.with_letter(count, e, shape))
            absent = "-" + "".join(each for each in letters if each not in present)
            # Of two spellings of one length, Golly takes the letters and LifeViewer the minus.
            spellings = (absent, present) if shape == hoods.HEXAGONAL else (present, absent)
            parts.append(f"{count}{min(spellings, key=len)}")
    return "".join(parts)
