"""What must hold for any bytes at all, and the samples and mutations that probe it."""

import gzip
import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from wlgol import LimitError, WlgolError
from wlgol.desktop.disk import Disk
from wlgol.formats.reading import parse
from wlgol.formats.unwrapping import OnlyRulesError
from wlgol.formats.writing import FORMATS, refusal, stream
from wlgol.life.pattern import occupied
from wlgol.life.rule import LIFE

CASES = Path(__file__).parents[1] / "data" / "cases"

_TABLE = (
    b"@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n"
    b"var a={1,2}\na,a,0,0,0,2\n@COLORS\n1 9 9 9\n"
)
_SAMPLES = [
    b"#CXRLE Pos=-70,900000000000000000000 Gen=7\n#N a\nx = 9, y = 2, rule = 3/2/256\n2pA.yO$70B!",
    b"#P -3 4\n#r B2-a/S12:K30*+1,20\n5000o3$64b63o\n#C late\n200000000000000000000bo!\nthe end",
    b"x = 2, y = 2, rule = MAPARYXfhZofugWaH7oaIDogA/4:T9+2,7\nAB$CA!",
    b"x = 4, y = 1, rule = W110:P0,9\nob2o!",
    b"#Life 1.05\n#D a\n#R 23/36\n#P -1 -1\n.*\n\n**\n#P 99999999999999999999 2\n*.*\n",
    b"#Life 1.06\n#R B2/S\n0 -1\n+4611686018427387904 -99999999999999999\n#D late\n3 3",
    b"[M2]\n#R B3/S23\n#G 5\n#C a\n.*$..*$***$\n$$$$$$$.......*$\n4 1 0 2 1\n#C b\n5 3 0 0 3\n",
    b"[M2]\n#R /2/9\n1 0 1 8 2\n1 1 1 0 0\n2 1 2 0 1\n3 3 3 0 0\n4 0 4 4 0\n5 5 0 0 5\n",
    b"#MCell 4.20\n#GAME Generations\n#RULE 3/2/99\n#BOARD 20x9\n#WRAP 1\n#D a\n#L 2.A$\n#L 3aB\n",
    b"See this:\n[code]#C a\nx = 3, y = 1, rule = LifeSuper\nABC![/code]\nand more",
    b"> ```\n> !Name: a\n> .O\n>\n> O*\n> ```\n",
    b"xp2_7y1ezwx3",
    b"#MCell\n#GAME Larger than Life\n#RULE R2,C3,M1,S3..9,B5..8,NN\n#BOARD 20x9\n#L AD$2B",
    b"#C [[ PASTE o! ]]\nx = 2, y = 1, rule = R2,C2,S3-9,B5,7,N@891891 note\n2o!",
    b'#C [[ RLE g bo$2bo$3o! 1 1 RCW PASTEMODE XOR PASTE g[3] 5 -5 FLIPX X 1/2 T "]]" ]]\n3o!',
    b"x = 0, y = 0, rule = /2/4:T9\n! [[ RANDOMIZE RANDSEED a PASTET EVERY 3 PASTE 2A$C! ]]",
    b"#R 5 -6\n1 0\n#A\n2 1\n#P3,4\n*2.3*",
    b"x = 3, y = 1, rule = LifeHistory:T9\nBFC!",
    b"[M2]\n#R WireWorld\n1 0 1 2 3\n2 1 0 0 1\n",
    b"x = 2, y = 1, rule = T\nAB!\n" + _TABLE,
    b"Try\nCode: Select all\n" + _TABLE.partition(b"@C")[0] + b"Or:\nCode: Select all\n#r T\nA$B!",
    b"> a [code]" + _TABLE + b"[/code]\n```\nx = 1, y = 1, rule = History\nC!\n2o!\n```\n~~~\nOO",
    b"https://catagolue.hatsya.com/object/xq1_3_c/g3r2b0000c0s0003c0z?a",
    b"x = 1, y = 1, rule = MAPARYXfhZofugWaH7oaIDogA/G4\nB!",
    _TABLE,
]

_TOKENS = [
    *(bytes([byte]) for byte in b"\n\r\0 \t$!#bo.*AXOpyxzw0149-+,:=/_\xff\xc2\xe2\xef"),
    *(b"%d" % (2**power + step) for power in (3, 6, 8, 12, 31, 60, 63, 64) for step in (-1, 0, 1)),
    *(b"%d" % number for number in (1024, 1025, 10**17 - 1, 10**17, 2**1023, 2**1024, 10**400)),
    *(b"[/code]", b"~~~", b"> ", b"\nCode: Select all\n"),
    *b"#P #R #G #L #CXRLE Pos= Gen= History :T :K :S ``` [code] \xc2\xa0 \xef\xbb\xbf".split(),
    *b'#A #r @RULE @TREE [[ ]] PASTE PASTET RLE RANDCELLS " , ( rule='.split(),
]

_MOST_WRITTEN = 20_000  # cells


def samples():
    cases = [path.read_bytes() for path in sorted(CASES.iterdir()) if path.suffix != ".json"]
    unzipped = [gzip.decompress(case) for case in cases if case.startswith(b"\x1f\x8b")]
    zips = [_zipped(method) for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)]
    return [*cases, *unzipped, *zips, *_SAMPLES]


def _zipped(method):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in ("a/b.rle", b"#r T\nA$B!"), ("T.rule", _TABLE):
            archive.writestr(zipfile.ZipInfo(name), text, method)
    return data.getvalue()


def mutated(data, others, random):
    data = bytearray(data)
    for _ in range(random.choice((1, 1, 1, 2, 3, 8))):
        start = random.randint(0, len(data))
        end = start + random.choice((0, 0, 1, 1, 2, 5, 40))
        numbers = list(re.finditer(rb"[0-9]+", bytes(data)))
        match random.randrange(8):
            case 0:
                data[start:end] = random.randbytes(random.randint(0, 2))
            case 1:
                data[start:end] *= random.choice((2, 9, 70))
            case 2:
                data[start:end] = random.choice(others)[random.randrange(60) :][:80]
            case 3:
                del data[start:]
            case 4 if numbers:
                start, end = random.choice(numbers).span()
                data[start:end] = random.choice([token for token in _TOKENS if token.isdigit()])
            case _:
                data[start:end] = random.choice(_TOKENS)
    return bytes(data)


def check(data, rule=None, keep_marks=False):
    """Read the bytes, and write what they hold. Gives a rough name for what happened."""
    _check_as_paste(data)
    try:
        loaded = parse(data, "input", rule, keep_marks=keep_marks)
    except WlgolError as error:
        message = str(error)
    else:
        assert not re.search(r"[\x00-\x1f\x7f-\x9f]", "".join(loaded.pattern.comments))
        if loaded.pattern.population <= _MOST_WRITTEN:
            _check_round_trips(loaded.pattern)
        size = (loaded.pattern.bbox or (0, 0, 0, 0))[2].bit_length()
        return f"{loaded.format} {size // 8} {len(loaded.warnings)} {loaded.pattern.rule.states}"
    assert re.match(r"input(/.*|:[0-9]+)?: [^\x00-\x1f\x7f-\x9f]+\Z", message), message
    return re.sub(r"'.*'|\".*\"|[0-9]+|[^ ]*/[^ ]*", "", message)


def _check_as_paste(data):
    """The window lists the patterns, reads one, and checks any rule. This installs nothing."""
    with suppress(WlgolError):
        try:
            Disk().offers(data, LIFE)[-1].read()
        except OnlyRulesError as error:
            Disk().new_rule(error.files[0])


def _check_round_trips(pattern):
    _, _, width, height = pattern.bbox or (0, 0, 0, 0)
    for kind in FORMATS:
        if kind.name == "plaintext" and width * height > _MOST_WRITTEN:
            continue
        if refusal(pattern, kind.extensions[0]):
            continue
        chunks = []
        try:
            stream(pattern, chunks.append, kind)
        except LimitError:
            assert occupied(pattern).level > 1000
            continue
        again = parse(b"".join(chunks), "output", keep_marks=True).pattern
        assert (again.rule, again.population) == (pattern.rule, pattern.population)
        assert "position" in kind.lacks or again == pattern
        assert "generation" in kind.lacks or again.generation == pattern.generation
