"""The real app on a real compositor, with its canvas addressed in cells."""

from contextlib import suppress

import wlgol
from tests.app.driver import Driver
from wlgol.view.chrome import statusbar, toolbar
from wlgol.view.theme import DARK


def rgb(colour):
    return tuple(colour.to_bytes(3))


class Screen:
    """Assumes a window that fills the screen, and the camera that the pattern opens with."""

    def __init__(self, sway, pattern=None, *options, **launch):
        self.sway, self.input = sway, sway.input
        self.app = sway.start_wlgol(*[pattern] * (pattern is not None), *options, **launch)
        self.model = Driver(pattern, size=sway.size)
        self.at = self.model.at
        self.canvas = (0, toolbar.HEIGHT, sway.size[0], sway.size[1] - statusbar.HEIGHT)
        self.input.move(*self.idle_spot)
        if "--run" not in options:
            self.app.settle()

    @property
    def idle_spot(self):
        """Where the pointer's picture is in nobody's way."""
        return self.sway.size[0] // 2 + 100, self.sway.size[1] - 8

    def drag(self, *cells, **options):
        self.input.drag(*(self.at(*cell) for cell in cells), **options)

    def cells(self, colour=DARK.cell):
        """Those of this colour in a screenshot."""
        self.input.move(*self.idle_spot)
        self.app.settle()
        picture = self.sway.screenshot()
        left, top, width, height = self.model.tab.viewport.cells_in_view
        return {
            (x, y)
            for y in range(top + 1, top + height - 6)  # notes lie along the bottom
            for x in range(left + 1, left + width - 1)
            if picture.getpixel(self.at(x, y)) == rgb(colour)
        }

    def canvas_damage(self):
        """Every box of damage so far that touches the canvas."""
        boxes = [
            tuple(map(int, m.arguments)) for m in self.app.messages("wl_surface.damage_buffer")
        ]
        return [
            box for box in boxes if box[1] < self.canvas[3] and box[1] + box[3] > self.canvas[1]
        ]

    def copied(self):
        """The pattern that Ctrl+C gives."""
        before = len(self.app.messages("wl_data_device.set_selection"))
        self.input.press("ctrl+c")
        self.app.wait_for(lambda: len(self.app.messages("wl_data_device.set_selection")) > before)
        self.app.settle()  # a request is logged before it is sent
        return wlgol.loads(self.app.wait_for(self.sway.paste))

    def quit(self):
        """The final statistics, if it was asked for them."""
        assert self.app.stop() == 0
        with suppress(IndexError):
            return self.app.stats()[-1]

    def shows_error(self, colour=DARK.error):
        with_notes = self.sway.screenshot().crop(self.canvas)
        return rgb(colour) in {found for _, found in with_notes.getcolors(1 << 20)}
