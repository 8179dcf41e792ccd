"""Tile the selection with what is in it."""

import sys

import wlgol

window = wlgol.window()
pattern, box = window.pattern, window.selection
if box is None or (cells := pattern.crop(*box)).bbox is None:
    sys.exit("Select the area to fill, with the cells to repeat inside it")

answer = window.ask("Gap between the copies", default="2")
if answer is None:
    sys.exit()
if not answer.strip().isdecimal():
    sys.exit("The gap is a number of cells, such as 0 or 2")


def repeated(copies: wlgol.Pattern, dx: int, dy: int, count: int) -> wlgol.Pattern:
    """A row of copies. It doubles in length each time, so a billion take 30 steps."""
    done = 1
    while done < count:
        more = min(done, count - done)
        copies |= copies.translate(more * dx, more * dy)
        done += more
    return copies


left, top, width, height = box
x, y, tile_width, tile_height = cells.bbox
gap = int(answer)
dx, dy = tile_width + gap, tile_height + gap

# The copies line up with the original, and only whole ones are laid.
margin_x, margin_y = (x - left) % dx, (y - top) % dy
first = cells.translate(left + margin_x - x, top + margin_y - y)
columns, rows = (width - margin_x + gap) // dx, (height - margin_y + gap) // dy
window.pattern = pattern | repeated(repeated(first, dx, 0, columns), 0, dy, rows)
window.say(f"{columns:,} × {rows:,} copies")
