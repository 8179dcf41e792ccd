"""Golly's macrocell format (.mc): a quadtree, node by node."""

import re

from wlgol.errors import PatternError
from wlgol.formats import limits
from wlgol.formats._macrocell import read_nodes, write_nodes
from wlgol.formats.comments import comment_in, comment_lines, split_tag
from wlgol.formats.source import Emit, Source
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, planes_of
from wlgol.life.planes import moved
from wlgol.life.rule import dynamics_of


def read_header(source: Source) -> None:
    source.corner = 0, 0
    next(source.lines())
    for line in source.lines():
        tag, text = split_tag(line)
        if line[0] != "#":
            source.unread()
            return
        if tag.startswith("R"):
            source.set_rule(line[2:])
        elif tag == "G":
            if not re.fullmatch(r"\s*[0-9][0-9,]*", text):
                raise PatternError("expected a generation such as #G 100")
            source.generation = limits.integer(text.strip().replace(",", ""))
        elif tag == "FRAMES":
            raise PatternError("timelines are not supported; save one frame from Golly")
        else:
            source.add_comment(comment_in(line))


def read_cells(source: Source) -> Planes:
    start = source.position
    lowest, states, comments = read_nodes(source, start, 0)
    higher = [read_nodes(source, start, bit)[0] for bit in range(1, states.bit_length())]
    for offset in comments:
        source.position = offset
        line = next(source.lines())
        if line.startswith(("#R", "#G")):
            raise PatternError("the rule and the generation must come before the nodes")
        source.add_comment(comment_in(line))
    return lowest, *higher


def write(pattern: Pattern, emit: Emit) -> None:
    planes = moved(planes_of(pattern), 0, -1)  # the centre of a root is one row below the origin
    chunks = write_nodes(planes, states_in_leaves=dynamics_of(pattern.rule).states_in_leaves)
    generation = f"#G {pattern.generation}\n" if pattern.generation else ""
    comments = comment_lines(pattern.comments, "#C ")
    emit(f"[M2] (wlgol)\n#R {pattern.rule}\n{generation}{comments}".encode())
    for chunk in chunks:
        emit(chunk)
