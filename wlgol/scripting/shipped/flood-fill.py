"""Flood fill from the middle of the selection.

The fill spreads along rows and columns, through cells in the state that it starts on.
"""

import sys

import wlgol

MOST_CELLS = 1_000_000

window = wlgol.window()
pattern, box = window.pattern, window.selection
if box is None or pattern.bbox is None:
    sys.exit("Select a cell inside the shape to fill")

start = box[0] + box[2] // 2, box[1] + box[3] // 2
old, states = pattern[start], pattern.rule.states
new = 0 if old else 1
if states > 2:
    answer = window.ask("State to fill with", default=new)
    if answer is None:
        sys.exit()
    if not answer.strip().isdecimal() or (new := int(answer)) >= states:
        sys.exit(f"The states of this rule are 0 to {states - 1}")

left, top, width, height = pattern.bbox
found, waiting = {start}, [start]
while waiting:
    x, y = waiting.pop()
    if not (left <= x < left + width and top <= y < top + height):
        sys.exit("The area is not closed, so nothing was filled")
    if len(found) > MOST_CELLS:
        sys.exit(f"The area has more than {MOST_CELLS:,} cells, so nothing was filled")
    for cell in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
        if cell not in found and pattern[cell] == old:
            found.add(cell)
            waiting.append(cell)

area = wlgol.Pattern.from_cells(found, pattern.rule)
paint = wlgol.Pattern.from_numpy([[new]], pattern.rule)
window.pattern = (pattern - area) | area.convolve(paint)
