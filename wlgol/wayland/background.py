"""A layer surface that fills one output, behind every window, and takes no input."""

from typing import Any

from pywayland.protocol.wayland import WlOutput, WlSurface
from pywayland.protocol_core import Argument, ArgumentType, Interface, Message, Proxy

from wlgol.errors import DisplayError
from wlgol.events import Configured
from wlgol.wayland.connection import Connection, Output
from wlgol.wayland.surface import Surface

_BACKGROUND_LAYER, _BOTTOM_LAYER = 0, 1
_ALL_EDGES = 0b1111
_UNDER_PANELS = -1  # as an exclusive zone
_INT, _UINT = Argument(ArgumentType.Int), Argument(ArgumentType.Uint)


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


# Bindings for version 1 of wlr-layer-shell, which pywayland lacks. Messages are declared in the
# order of their opcodes, so those that we never send are here too.


class LayerSurfaceInterface(Interface):
    name = "zwlr_layer_surface_v1"
    version = 1


class LayerShellInterface(Interface):
    name = "zwlr_layer_shell_v1"
    version = 1


def _declare(
    interface: type[Interface],
    requests: dict[str, tuple[Argument, ...]],
    events: dict[str, tuple[Argument, ...]],
) -> None:
    """Do what pywayland's scanner would: give the interface its messages and a proxy class."""

    def message(opcode: int, name: str, arguments: tuple[Argument, ...]) -> Message:
        made = next((a.interface for a in arguments if a.argument_type == ArgumentType.NewId), None)

        def send(proxy: Proxy[Any], *values: object) -> Any:
            if made is not None:
                return proxy._marshal_constructor(opcode, made, *values)
            proxy._marshal(opcode, *values)
            return proxy._destroy() if name == "destroy" else None

        send.__name__ = name
        return Message(send, arguments, None)

    interface.requests += [message(i, *item) for i, item in enumerate(requests.items())]
    interface.events += [message(i, *item) for i, item in enumerate(events.items())]
    methods = {request.name: request.py_func for request in interface.requests}
    interface.proxy_class = type(interface.name, (Proxy,), {"interface": interface, **methods})
    interface._gen_c()


_declare(
    LayerSurfaceInterface,
    requests={
        "set_size": (_UINT, _UINT),
        "set_anchor": (_UINT,),
        "set_exclusive_zone": (_INT,),
        "set_margin": (_INT, _INT, _INT, _INT),
        "set_keyboard_interactivity": (_UINT,),
        "get_popup": (Argument(ArgumentType.Object),),
        "ack_configure": (_UINT,),
        "destroy": (),
    },
    events={"configure": (_UINT, _UINT, _UINT), "closed": ()},
)
_declare(
    LayerShellInterface,
    requests={
        "get_layer_surface": (
            Argument(ArgumentType.NewId, interface=LayerSurfaceInterface),
            Argument(ArgumentType.Object, interface=WlSurface),
            Argument(ArgumentType.Object, interface=WlOutput, nullable=True),
            _UINT,  # layer
            Argument(ArgumentType.String),  # namespace
        )
    },
    events={},
)
