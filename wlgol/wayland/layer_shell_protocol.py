"""Bindings for version 1 of wlr-layer-shell, which pywayland lacks.

Messages are declared in the order of their opcodes, so those that we never send are here too.
"""

from typing import Any

from pywayland.protocol.wayland import WlOutput, WlSurface
from pywayland.protocol_core import Argument, ArgumentType, Interface, Message, Proxy

_INT, _UINT = Argument(ArgumentType.Int), Argument(ArgumentType.Uint)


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
