"""The connection to the compositor, and every guard that pywayland needs.

pywayland                                       Here
----------------------------------------------  ------------------------------------------------
segfaults at exit unless disconnected           `Connection` is a context manager
swallows what handlers raise, Ctrl-C too        `listen` keeps the error and `dispatch` raises it
frees a proxy that nothing refers to            owners hold their proxies; we hold the registry
refuses an event about an object we destroyed   such an argument arrives as None
does not know the version that was bound        `bind` records it for `version_of`
built from source, has an older wayland.xml     `bind` and `listen` keep within it
returns -1 on failure                           DisplayError
"""

import errno
import os
import time
from collections.abc import Callable
from typing import Any, Protocol, Self

import pywayland
from pywayland.client import Display
from pywayland.protocol.wayland import WlKeyboard, WlOutput, WlOutputProxy, WlPointer, WlSurface
from pywayland.protocol_core import Argument, ArgumentType, Interface, Proxy

from wlgol.errors import DisplayError
from wlgol.events import Event

Callback = Callable[[], None]

# For the calls of every frame. pywayland's wrappers of them cost 7% of a running window's CPU.
ffi: Any = pywayland.ffi
lib: Any = pywayland.lib

NO_COMPOSITOR = "the window needs a Wayland desktop and none was found; `wlgol run` needs none"


def _allow_destroyed_objects(*interfaces: type[Interface]) -> None:
    for interface in interfaces:
        for event in interface.events:
            event.arguments = tuple(
                Argument(ArgumentType.Object, nullable=True, interface=argument.interface)
                if argument.argument_type == ArgumentType.Object
                else argument
                for argument in event.arguments
            )


_allow_destroyed_objects(WlSurface, WlPointer, WlKeyboard)


def version_of(proxy: Proxy[Any]) -> int:
    """The version of a bound global. A request newer than that would end the connection."""
    return int(proxy.user_data)


class Scheduler(Protocol):
    """What this package needs from the loop, which lives in a layer above it."""

    def watch(self, fd: int, callback: Callback, *, writing: bool = False) -> None:
        """Call back whenever the descriptor is ready or its other end has closed."""

    def unwatch(self, fd: int) -> None: ...

    def call_at(self, when: float, callback: Callback) -> None:
        """Call back once, at a time.monotonic() time. A callback has one timer: this moves it."""

    def cancel(self, callback: Callback) -> None: ...


class OneEvent(list[Callable[..., None]]):
    """A quick dispatcher, for an object with one kind of event whose arguments are of no use.

    It has just what pywayland looks for in a proxy, in its Dispatcher and in the event's Message.
    """

    def __init__(self, handler: Callable[..., None]) -> None:
        super().__init__([handler])
        self.dispatcher, self.messages = self, [self]

    def c_to_arguments(self, _arguments: object) -> tuple[()]:
        return ()


class Output:
    """The size, scale and refresh rate of one screen."""

    def __init__(self, proxy: WlOutputProxy) -> None:
        self.proxy = proxy
        self.scale = 1
        self.refresh_interval = 0.0  # seconds; 0 when unknown
        self._pixels = (0, 0)
        self._sideways = False

    @property
    def size(self) -> tuple[int, int]:
        """In logical pixels, or zeros until described. A fractional scale makes it a low guess."""
        width, height = self._pixels[::-1] if self._sideways else self._pixels
        return width // self.scale, height // self.scale

    def on_geometry(self, *description: int) -> None:
        transform = description[-1]
        self._sideways = transform % 2 == 1  # the odd transforms turn by 90° or 270°

    def on_mode(self, flags: int, width: int, height: int, millihertz: int) -> None:
        if flags & WlOutput.mode.current:
            self._pixels = width, height
            self.refresh_interval = 1000 / millihertz if millihertz > 0 else 0.0

    def on_scale(self, factor: int) -> None:
        self.scale = factor


class Connection:
    """One per process: pywayland gives new objects to the first registry that it finds."""

    def __init__(self) -> None:
        self.events: list[Event] = []  # reported, and not yet taken by the loop
        self.input_time: float | None = None  # when the oldest input not yet shown arrived
        self.frame_wanted = False  # a surface was asked for a frame and was not ready
        self.frame_possible = False  # a surface has become ready since `frame_wanted` was set
        self.outputs: dict[int, Output] = {}  # by the name of their global
        self.output_watchers: list[Callable[[], None]] = []
        self._globals: dict[int, tuple[str, int]] = {}
        self._shared: dict[type[Interface], Any] = {}
        self._global_watchers: dict[str, tuple[Callable[[int], None], Callable[[int], None]]] = {}
        self._error: BaseException | None = None
        self._syncs: set[Any] = set()
        self._display = _connect()
        self._raw_display = self._display._ptr
        try:
            self._registry = self._display.get_registry()
            self.listen(self._registry, global_=self._add_global, global_remove=self._remove_global)
            self.watch_globals(WlOutput, self._add_output, self._remove_output)
            self.roundtrip()
        except BaseException:
            self._display.disconnect()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        del self._raw_display  # so that a late call raises, and does not use freed memory
        self._display.disconnect()

    # Globals

    def offers(self, interface_name: str) -> bool:
        """Asked before importing an optional protocol, since each import slows the start."""
        return any(name == interface_name for name, _ in self._globals.values())

    def bind(self, name: int, interface: type[Interface], max_version: int) -> Any:
        version = min(self._globals[name][1], max_version, interface.version)
        proxy: Any = self._registry.bind(name, interface, version)
        proxy.user_data = version
        return proxy

    def bind_first(
        self, interface: type[Interface], max_version: int = 1, min_version: int = 1
    ) -> Any:
        for name, (offered, version) in self._globals.items():
            if offered == interface.name and version >= min_version:
                return self.bind(name, interface, max_version)
        raise DisplayError(f"the compositor lacks {interface.name} version {min_version}")

    def require(
        self, interface: type[Interface], max_version: int = 1, min_version: int = 1
    ) -> Any:
        """The one shared proxy of a global, bound on first use."""
        if interface not in self._shared:
            self._shared[interface] = self.bind_first(interface, max_version, min_version)
        return self._shared[interface]

    def watch_globals(
        self,
        interface: type[Interface],
        added: Callable[[int], None],
        removed: Callable[[int], None],
    ) -> None:
        """Report each global of this interface as it is added or removed, starting now."""
        self._global_watchers[interface.name] = added, removed
        for name, (offered, _) in self._globals.items():
            if offered == interface.name:
                added(name)

    def _add_global(self, name: int, interface_name: str, version: int) -> None:
        self._globals[name] = interface_name, version
        if interface_name in self._global_watchers:
            self._global_watchers[interface_name][0](name)

    def _remove_global(self, name: int) -> None:
        interface_name, _ = self._globals.pop(name)
        if interface_name in self._global_watchers:
            self._global_watchers[interface_name][1](name)

    def _add_output(self, name: int) -> None:
        output = self.outputs[name] = Output(self.bind(name, WlOutput, 3))
        self.listen(
            output.proxy,
            geometry=output.on_geometry,
            mode=output.on_mode,
            scale=output.on_scale,
            done=self._outputs_changed,
        )

    def _remove_output(self, name: int) -> None:
        proxy = self.outputs.pop(name).proxy
        self._outputs_changed()
        release(proxy, version_of(proxy) >= 3)

    def _outputs_changed(self) -> None:
        for watcher in list(self.output_watchers):
            if watcher in self.output_watchers:  # an earlier one may have destroyed its owner
                watcher()

    # Events

    def listen(self, proxy: Proxy[Any], **handlers: Callable[..., object]) -> None:
        """Call each handler with the arguments of the event that it is named after.

        An event that the bindings lack is skipped: `bind` chose a version that never sends it.
        """
        known = {event.name for event in proxy.interface.events}
        for keyword, handler in handlers.items():
            if (event := keyword.rstrip("_")) in known:
                proxy.dispatcher[event] = self.guarded(handler)

    def guarded(self, handler: Callable[..., object]) -> Callable[..., None]:
        def call(_proxy: object, *arguments: object) -> None:
            try:
                handler(*arguments)
            except BaseException as error:
                self._error = self._error or error

        return call

    def when_answered(self, callback: Callback) -> None:
        """Call back once the compositor has answered every request so far."""
        sync: Any = self._display.sync()
        self._syncs.add(sync)

        def done(_serial: int) -> None:
            self._syncs.remove(sync)
            sync.destroy()
            callback()

        self.listen(sync, done=done)

    def report_input(self, event: Event) -> None:
        self.events.append(event)
        if self.input_time is None:
            self.input_time = time.monotonic()

    # The socket

    def fileno(self) -> int:
        return self._display.get_fd()

    def flush(self) -> bool:
        """Send requests; False if the socket is full. Other failures show when it is next read."""
        return bool(lib.wl_display_flush(self._raw_display) >= 0 or ffi.errno != errno.EAGAIN)

    def dispatch(self) -> None:
        """Read the socket, which must be readable, and run the handlers."""
        display = self._raw_display
        queue_is_empty = lib.wl_display_prepare_read(display) == 0
        read_failed = queue_is_empty and lib.wl_display_read_events(display) < 0
        if read_failed or lib.wl_display_dispatch_pending(display) < 0:
            raise _connection_lost()
        if self._error is not None:
            self._raise_handler_error()

    def roundtrip(self) -> None:
        """Block until the compositor has answered all requests so far. For start-up only."""
        if self._display.roundtrip() < 0:
            raise _connection_lost()
        self._raise_handler_error()

    def _raise_handler_error(self) -> None:
        error, self._error = self._error, None
        if error is not None:
            raise error


def release(proxy: Any, has_request: bool) -> None:
    """Destroy an object, telling the compositor if its version has a `release` request."""
    if has_request:
        proxy.release()
    else:
        proxy.destroy()


def _connect() -> Display:
    # Without a folder to look in, libwayland would print a complaint of its own.
    places = (os.environ.get(name, "") for name in ("XDG_RUNTIME_DIR", "WAYLAND_DISPLAY"))
    if "WAYLAND_SOCKET" not in os.environ and not any(map(os.path.isabs, places)):
        raise DisplayError(NO_COMPOSITOR)
    display = Display()
    try:
        display.connect()
    except ValueError:
        raise DisplayError(NO_COMPOSITOR) from None
    return display


def _connection_lost() -> DisplayError:
    return DisplayError("the connection to the compositor was lost")
