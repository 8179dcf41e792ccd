"""Density of the selection or the pattern."""

import sys

import wlgol

window = wlgol.window()
pattern = window.pattern
alive = pattern.with_rule(pattern.rule.base)  # without any trail or marks
box = window.selection or alive.bbox
if box is None:
    sys.exit("There are no cells to measure")

_, _, width, height = box
population = alive.crop(*box).population
density = population / (width * height)
window.say(f"Density {density:.4g}: {population:,} alive in {width:,} × {height:,}")
