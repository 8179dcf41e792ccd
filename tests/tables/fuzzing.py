"""What must hold for any bytes read as a rule file, and the samples and mutations that probe it."""

import pickle
import random
import re

from tests.tables.helpers import advanced, rule_from
from tests.tables.naive import KINDS, RandomTable
from wlgol import WlgolError
from wlgol.life.rule import dynamics_of

_LOOKS = "@COLORS\n1 2 3 4 grey\n0 0 0 255 255 255\n@NAMES\n1 one\n@ICONS\ncircles\n"
_TREE = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n1 0 1\n1 1 0\n2 0 1\n2 1 0\n3 2 3\n"
_TREE += "3 3 2\n4 4 5\n4 5 4\n5 6 7\n"
_COMPACT = "@TABLE\nn_states:8\nneighborhood:vonNeumann\nsymmetries:rotate4\n000012\n100077\n"
_TOKENS = [
    *(bytes([byte]) for byte in b"\n\r\0 \t,#={}@:-aZ\xff\xc2"),
    *b"var any0 permute rotate8 Moore hexagonal n_states: \n@TABLE\n \n@TREE\n \n@RULE".split(b" "),
]
_NUMBERS = [b"%d" % number for number in (0, 1, 2, 3, 8, 64, 65, 128, 255, 256, 257, 2**32, 10**30)]


def samples():
    rng = random.Random(0)
    tables = (RandomTable(rng, *kind, rng.choice((3, 4, 256))).text("Test") for kind in KINDS[::2])
    return [text.encode() for text in (*tables, _TREE + _LOOKS, _COMPACT + _LOOKS)]


def mutated(data, others, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 5))):
        start = rng.randint(0, len(data))
        end = start + rng.choice((0, 1, 2, 20))
        numbers = list(re.finditer(rb"[0-9]+", bytes(data)))
        match rng.randrange(5):
            case 0:
                data[start:end] *= rng.choice((0, 2, 50))
            case 1:
                data[start:end] = rng.choice(rng.choice(others).splitlines(keepends=True) or [b""])
            case 2 | 3 if numbers:
                data[slice(*rng.choice(numbers).span())] = rng.choice(_NUMBERS)
            case _:
                data[start:end] = rng.choice(_TOKENS)
    return bytes(data)


def check(data):
    """Read the bytes, and run and store their rule. Gives a rough name for what happened."""
    try:
        rule = rule_from(data)
    except WlgolError as error:
        message = str(error)
    else:
        dynamics = dynamics_of(rule)
        assert pickle.loads(pickle.dumps(rule)) == rule
        assert dynamics.colours is None or len(dynamics.colours) == rule.states
        assert dynamics.icons is None or len(dynamics.icons.for_side(15)) == rule.states - 1
        cells = {(state % 7, state // 7): state for state in range(1, rule.states)}
        later = advanced(rule, cells, 3, "tiles")
        assert later == advanced(rule, cells, 3, "hashlife")
        assert max(later.values(), default=0) < rule.states
        return f"{rule.states.bit_length()} {dynamics.lattice.name} {len(dynamics.symmetries)}"
    assert "Test.rule" in message, message
    assert message.isprintable(), message
    return re.sub(r"'.*'|\".*\"|[0-9]+", "", message)
