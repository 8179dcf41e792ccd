"""Invert the selection.

Dead cells come alive, and live cells die, whatever their state.
"""

import sys

import wlgol

window = wlgol.window()
pattern, box = window.pattern, window.selection
if box is None:
    sys.exit("Select the area to invert")

# One cell doubles into a solid square, which is then cut to size. Its area costs nothing.
left, top, width, height = box
solid = wlgol.Pattern.from_cells([(left, top)])
for bit in range(max(width - 1, height - 1).bit_length()):
    solid |= solid.translate(2**bit, 0)
    solid |= solid.translate(0, 2**bit)

window.pattern = pattern ^ solid.crop(*box).with_rule(pattern.rule)
