"""Replace all like the selection.

Each copy that nothing touches is replaced, in any orientation and phase.
"""

import sys

import wlgol

window = wlgol.window()
pattern, box = window.pattern, window.selection
if box is None or (old := pattern.crop(*box)).bbox is None:
    sys.exit("Select one of the objects to replace")

answer = window.ask("Replace with (a name, apgcode or file; empty deletes)")
if answer is None:
    sys.exit()

plane = pattern.rule.on_grid(None)
new = wlgol.load(answer.strip()).with_rule(plane) if answer.strip() else wlgol.Pattern(plane)
if new.bbox is not None:  # it goes where the top left of the old one was
    new = new.translate(old.bbox[0] - new.bbox[0], old.bbox[1] - new.bbox[1])

window.pattern = replaced = pattern.replace(old, new.with_rule(pattern.rule))
if replaced == pattern:
    window.say("Nothing changed: select a whole object, which no other cell touches")
