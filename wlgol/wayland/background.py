"""A layer surface that fills one output, behind every window, and takes no input."""

from wlgol.errors import DisplayError
from wlgol.events import Configured
from wlgol.wayland.connection import Connection, Output
from wlgol.wayland.layer_shell_protocol import LayerShellInterface
from wlgol.wayland.surface import Surface

_BACKGROUND_LAYER, _BOTTOM_LAYER = 0, 1
_ALL_EDGES = 0b1111
_UNDER_PANELS = -1  # as an exclusive zone


def require_layer_shell(connection: Connection) -> None:
    if not connection.offers(LayerShellInterface.name):
        raise DisplayError(
            "a wallpaper needs wlr-layer-shell, which this desktop lacks: "
            "sway and KDE have it, and GNOME does not"
        )


def layer_for(connection: Connection) -> int:
    """Plasma's desktop is in the background layer too, and KWin raises it when it is clicked."""
    return _BOTTOM_LAYER if connection.offers("org_kde_plasma_shell") else _BACKGROUND_LAYER


class Background(Surface):
    def __init__(self, connection: Connection, output: Output) -> None:
        super().__init__(connection, output)
        self.closed = False  # by the compositor; it then only remains to destroy it
        self._output = output
        self._set_region(self._proxy.set_input_region)
        self._layer = connection.require(LayerShellInterface).get_layer_surface(
            self._proxy, output.proxy, layer_for(connection), "wallpaper"
        )
        connection.listen(self._layer, configure=self._accept_size, closed=self._close)
        self._layer.set_anchor(_ALL_EDGES)
        self._layer.set_exclusive_zone(_UNDER_PANELS)
        self._proxy.commit()

    def destroy(self) -> None:
        self._layer.destroy()
        super().destroy()

    def _accept_size(self, serial: int, width: int, height: int) -> None:
        self._layer.ack_configure(serial)
        self._configure(width or self._output.size[0], height or self._output.size[1])

    def _report_configured(self) -> None:
        if self.reshaped:
            self.connection.events.append(Configured(*self.size, self.scale))

    def _close(self) -> None:
        self.closed = True
