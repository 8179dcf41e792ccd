"""Blocking D-Bus calls to the desktop portal. Imported by the portal's threads, off the loop."""

from collections import deque
from collections.abc import Callable
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

_SERVICE = "org.freedesktop.portal.Desktop"
_OBJECT = "/org/freedesktop/portal/desktop"
_INTERFACES = "org.freedesktop.portal."
_TIMEOUT = 25.0  # seconds for a call; the first one may have to start the portal


class PortalBus:
    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._signals: deque[Any] = deque()
        self._portal_gone = MatchRule(type="signal", member="NameOwnerChanged")
        self._portal_gone.add_arg_condition(0, _SERVICE)

    def call(self, interface: str, method: str, signature: str, *arguments: object) -> Any:
        portal = DBusAddress(_OBJECT, _SERVICE, _INTERFACES + interface)
        return self._send(new_method_call(portal, method, signature, arguments))

    def subscribe(self, interface: str, member: str, first_argument: str | None = None) -> None:
        rule = MatchRule(type="signal", interface=_INTERFACES + interface, member=member)
        if first_argument is not None:
            rule.add_arg_condition(0, first_argument)
        self._match(rule)

    def fail_if_portal_exits(self) -> None:
        """Only once it is running: its arrival sends the same signal."""
        self._match(self._portal_gone)

    def next_signal(self) -> Any:
        message = self._connection.recv_until_filtered(self._signals)
        if self._portal_gone.matches(message):
            raise ConnectionError("the portal has gone")
        return message.body

    def _match(self, rule: MatchRule) -> None:
        self._connection.filter(rule, queue=self._signals)
        self._send(message_bus.AddMatch(rule))

    def _send(self, message: Any) -> Any:
        return unwrap_msg(self._connection.send_and_get_reply(message, timeout=_TIMEOUT))


def connect_and_run(task: Callable[[PortalBus], None]) -> bool:
    """Run a task on a new connection. False if there is no bus or no such portal."""
    try:
        with open_dbus_connection() as connection:
            task(PortalBus(connection))
    except (DBusErrorResponse, OSError, RuntimeError, ValueError):  # the last two: a bad address
        return False
    return True
