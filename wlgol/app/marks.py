"""The preview and the selection, as the sets of cells that the canvas tints."""

from collections.abc import Callable
from typing import Any

from wlgol.app.jobs import Job, JobQueue
from wlgol.app.piece import Piece
from wlgol.life.dynamics import Box
from wlgol.trees._tree import Tree
from wlgol.view.scene import Overlays

_Wanted = tuple[Piece | None, tuple[int, int] | None, Box | None]


class Marks:
    """They are made by a job, so a huge paste trails the pointer instead of holding up the loop."""

    def __init__(self, launch: Callable[[Job[Any]], None]) -> None:
        self.overlays = Overlays()
        self._queue = JobQueue(launch)
        self._wanted: _Wanted = None, None, None

    def want(
        self, piece: Piece | None, cell: tuple[int, int] | None, selection: Box | None
    ) -> None:
        wanted = (piece, cell, selection) if piece and cell else (None, None, selection)
        if wanted == self._wanted:
            return
        self._wanted = wanted

        def work() -> Overlays:
            preview = piece.centred_on(*cell).cells if piece and cell else None
            return Overlays(preview, selection and Tree.box(*selection))

        self._queue.submit(lambda: Job("marks", "Marking", work, self._made), series=self)

    def _made(self, overlays: Overlays) -> None:
        self.overlays = overlays
