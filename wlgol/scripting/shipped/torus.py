"""Make a torus of the selection."""

import sys

import wlgol

window = wlgol.window()
pattern, box = window.pattern, window.selection
if box is None:
    sys.exit("Select the area that is to become the torus")

# A grid is centred on the origin, so the cells move there first, with no grid to wrap them.
left, top, width, height = box
cells = pattern.crop(*box).with_rule(pattern.rule.on_grid(None))
cells = cells.translate(-left - width // 2, -top - height // 2)

window.pattern = cells.with_rule(pattern.rule.on_grid(f"T{width},{height}"))
window.selection = None
window.do("fit")
if not pattern <= pattern.crop(*box):
    window.say("The cells outside the selection are gone; undo brings them back")
