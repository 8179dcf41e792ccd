"""MCell (.mcl): keywords after `#`, and runs of cells on `#L` lines."""

import re

from wlgol.errors import PatternError
from wlgol.formats import limits
from wlgol.formats._pen import Pen
from wlgol.formats._runs import Runs
from wlgol.formats.comments import comment_in, split_tag
from wlgol.formats.source import Source, StateCheck
from wlgol.life import planes as layers
from wlgol.life.planes import Planes

_GAMES = ("life", "generations", "larger than life")  # whose rules are spelt as Golly's are


def read_header(source: Source) -> None:
    settings: dict[str, str] = {}
    for line in source.lines():
        tag, text = split_tag(line)
        if line[0] != "#" or tag == "L":
            source.unread()
            break
        settings[tag] = text.strip()
        if tag == "D":
            source.add_comment(comment_in(line))
        elif tag == "BOARD":
            source.size = _board(text)
        elif tag == "GOLLY" or (tag == "RULE" and "GOLLY" not in settings):
            source.set_rule(text.strip())

    game = settings.get("GAME", "Life")
    if game.lower() not in _GAMES and "GOLLY" not in settings:
        source.rule = f"MCell {game}"
    if source.rule is None and game.lower() != "life":
        source.rule = f"MCell {game} with no #RULE"
    if source.size and any(source.size):
        kind = "P" if settings.get("WRAP", "0") == "0" else "T"
        source.rule = f"{source.rule or 'Life'}:{kind}{source.size[0]},{source.size[1]}"


def _board(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"\s*([0-9]+)\s*x\s*([0-9]+)", text)
    if size is None:
        raise PatternError("expected a size such as #BOARD 200x100")
    return limits.integer(size[1]), limits.integer(size[2])


def read_cells(source: Source, check_state: StateCheck) -> Planes:
    pen = Pen()
    runs = Runs(pen, check_state, mcell=True)
    runs.read(source)
    for line in source.lines():
        tag = split_tag(line)[0]
        if tag in ("GAME", "RULE", "GOLLY", "BOARD", "WRAP"):
            raise PatternError(f"#{tag} must come before the cells")
        if tag == "D":
            source.add_comment(comment_in(line))
        elif line[0] == "#" and not source.lossy:
            source.warn(f"ignored #{tag[:20]}, which only MCell understands", lossy=True)
        runs.read(source)

    planes = pen.planes()
    box = layers.bounds(planes)
    if box is None or source.size is None:
        return planes
    left, top = source.corner = _centred(box[2], source.size[0]), _centred(box[3], source.size[1])
    return layers.moved(planes, left, top)


def _centred(length: int, side: int) -> int:
    """Where MCell starts a pattern on its board, which can be one cell on from where RLE would."""
    return -(side // 2) + max((side + 1 - length) // 2, 0)
