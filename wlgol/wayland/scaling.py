"""The scale of a surface, from the best source that the compositor has.

In order: fractional-scale-v1, the surface's preferred buffer scale, the outputs that it is on.
"""

from collections.abc import Callable
from typing import Any

from pywayland.protocol.wayland import WlOutputProxy, WlSurfaceProxy

from wlgol.wayland.connection import Connection, Output

_UNIT = 120  # fractional-scale-v1 counts in 120ths, and so do we


class Scaling:
    def __init__(
        self,
        connection: Connection,
        surface: WlSurfaceProxy,
        output: Output | None,
        changed: Callable[[], None],
    ) -> None:
        self._connection = connection
        self._surface = surface
        self._changed = changed
        self._entered: list[WlOutputProxy | None] = [output.proxy] if output else []
        self._whole = self._fraction = 0  # the compositor's preferred scales; 0 until sent
        self._units = _UNIT
        self._viewport: Any = None
        connection.listen(
            surface,
            enter=self._enter,
            leave=self._leave,
            preferred_buffer_scale=self._set_integer_scale,
        )
        if connection.offers("wp_fractional_scale_manager_v1") and connection.offers(
            "wp_viewporter"
        ):
            from pywayland.protocol.fractional_scale_v1 import WpFractionalScaleManagerV1
            from pywayland.protocol.viewporter import WpViewporter

            self._viewport = connection.require(WpViewporter).get_viewport(surface)
            manager = connection.require(WpFractionalScaleManagerV1)
            self._fractional = manager.get_fractional_scale(surface)
            connection.listen(self._fractional, preferred_scale=self._set_fractional_scale)
        connection.output_watchers.append(self._update)
        self._units = self._best_units()

    @property
    def factor(self) -> float:
        return self._units / _UNIT

    @property
    def outputs(self) -> list[Output]:
        """Those that show the surface or, while none does, all that might."""
        outputs = self._connection.outputs.values()
        return [output for output in outputs if output.proxy in self._entered] or list(outputs)

    def to_buffer(self, length: int) -> int:
        """Halves round up, as the protocol says; in integers, so that they are exact halves."""
        return max(1, (length * self._units + _UNIT // 2) // _UNIT)

    def apply(self, width: int, height: int) -> None:
        """Say how the next buffer maps to this logical size."""
        if self._viewport is None:
            self._surface.set_buffer_scale(self._units // _UNIT)
        else:
            self._viewport.set_destination(width, height)

    def destroy(self) -> None:
        self._connection.output_watchers.remove(self._update)
        if self._viewport is not None:
            self._fractional.destroy()
            self._viewport.destroy()

    def _enter(self, output: WlOutputProxy | None) -> None:
        self._entered.append(output)
        self._update()

    def _leave(self, output: WlOutputProxy | None) -> None:
        self._entered = [each for each in self._entered if each is not output]
        if self._entered:  # a window that is merely hidden keeps its scale
            self._update()

    def _set_integer_scale(self, factor: int) -> None:
        self._whole = factor
        self._update()

    def _set_fractional_scale(self, units: int) -> None:
        self._fraction = units
        self._update()

    def _best_units(self) -> int:
        sharpest = max((output.scale for output in self.outputs), default=1)
        return self._fraction or _UNIT * (self._whole or sharpest)

    def _update(self) -> None:
        units = self._best_units()
        if units != self._units:
            self._units = units
            self._changed()
