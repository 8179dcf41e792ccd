"""The stamp's preview and the selection, as the sets of cells that the canvas tints."""

from wlgol.app.context import Context
from wlgol.app.jobs import Job
from wlgol.app.tab.viewport import Cell
from wlgol.app.tabs import Tabs
from wlgol.app.tools.stamps import Stamps
from wlgol.trees._tree import Tree
from wlgol.view.scene import Overlays


class OverlayBuilder:
    """A job builds them, so a huge paste lags behind the pointer instead of blocking the loop."""

    def __init__(self, context: Context, tabs: Tabs, stamps: Stamps) -> None:
        self.current = Overlays()
        self._tabs, self._stamps = tabs, stamps
        self._jobs = context.new_queue()
        self._inputs: object = None, None

    def update(self, cell: Cell | None) -> None:
        """Start a job if the overlays are out of date. `cell` is the one under the pointer."""
        stamp, selection = self._stamps.held, self._tabs.current.state.selection
        placed, box = stamp and cell and (stamp.clip, cell), selection and selection.box
        if (placed, box) == self._inputs:
            return
        self._inputs = placed, box

        def work() -> Overlays:
            preview = placed[0].centred_on(*placed[1]).cells if placed else None
            return Overlays(preview, box and Tree.box(*box))

        self._jobs.submit(lambda: Job("overlay", "Previewing", work, self._built), series=self)

    def _built(self, overlays: Overlays) -> None:
        self.current = overlays
