"""MCell (.mcl): keywords after `#`, and runs of cells on `#L` lines."""

import re

from wlgol.errors import PatternError
from wlgol.formats import limits
from wlgol.formats._cells import RowBuilder, RunDecoder
from wlgol.formats.comments import comment_in, split_tag
from wlgol.formats.source import Source
from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Planes

_GAMES = ("life", "generations", "larger than life")  # whose rules are spelt as Golly's are
_VOTE = "vote for life"
_SETTINGS = "the lines that only MCell understands"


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
            source.rule_text = None  # #GOLLY is meant to override #RULE
            source.set_rule(text.strip())

    source.states_are_ages = True
    game = settings.get("GAME", "Life")
    if "GOLLY" not in settings and game.lower() != "life":
        if game.lower() not in (*_GAMES, _VOTE):
            source.rule_error = f"MCell's game {game[:50]!r} is not supported"
        elif not source.rule_text:
            source.rule_error = f"MCell's game {game!r} needs a rule, on a #RULE line"
        elif game.lower() == _VOTE:
            source.rule_text = _rule_of_vote(source.rule_text)
    if source.rule_text and ":" in source.rule_text:  # its own grid wins over #BOARD
        return
    if source.size and any(source.size):
        kind = "P" if settings.get("WRAP", "0") == "0" else "T"
        source.rule_text = f"{source.rule_text or 'Life'}:{kind}{source.size[0]},{source.size[1]}"


def _rule_of_vote(totals: str) -> str:
    """A vote lists the totals of all nine cells that make the middle one live."""
    if not re.fullmatch("[0-9]+", totals):
        return totals
    survivals = "".join(str(int(total) - 1) for total in totals if total != "0")
    return f"B{totals.replace('9', '')}/S{survivals}"


def _board(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"\s*([0-9]+)\s*x\s*([0-9]+)", text)
    if size is None:
        raise PatternError("expected a size such as #BOARD 200x100")
    return limits.integer(size[1]), limits.integer(size[2])


def read_cells(source: Source) -> Planes:
    builder = RowBuilder()
    runs = RunDecoder(builder, mcell=True)
    runs.read(source)
    for line in source.lines():
        tag = split_tag(line)[0]
        if tag in ("GAME", "RULE", "GOLLY", "BOARD", "WRAP"):
            raise PatternError(f"#{tag} must come before the cells")
        if tag == "D":
            source.add_comment(comment_in(line))
        elif line[0] == "#":
            source.omit(_SETTINGS, f"ignored #{tag[:20]}, which only MCell understands")
        runs.read(source)

    planes = builder.planes()
    box = plane_ops.bounds(planes)
    if box is None or source.size is None:
        return planes
    left, top = source.corner = _centred(box[2], source.size[0]), _centred(box[3], source.size[1])
    return plane_ops.moved(planes, left, top)


def _centred(length: int, side: int) -> int:
    """Where MCell starts a pattern on its board, which can be one cell on from where RLE would."""
    return -(side // 2) + max((side + 1 - length) // 2, 0)
