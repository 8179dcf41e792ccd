"""Mutter, as in GNOME: windows float and draw their own title bars. Input goes over D-Bus."""

import time
from functools import cached_property

from jeepney import DBusAddress, MatchRule, Properties
from jeepney.bus_messages import message_bus
from jeepney.wrappers import unwrap_msg
from PIL import Image

from tests.compositors.compositor import SOCKET, Compositor
from tests.compositors.input import BUTTONS, KEYS, Input

_REMOTE_DESKTOP = "org.gnome.Mutter.RemoteDesktop"
_SCREEN_CAST = "org.gnome.Mutter.ScreenCast"
_FROM_WHEEL = 2


def _session(mutter, service, *arguments):
    root = DBusAddress("/" + service.replace(".", "/"), service, service)
    (path,) = mutter.call(root, "CreateSession", *arguments)
    return DBusAddress(path, service, f"{service}.Session")


class RemoteInput(Input):
    def __init__(self, mutter):
        self._mutter = mutter
        self._session = _session(mutter, _REMOTE_DESKTOP)
        self._prepare_session()
        self._send("Start")
        # Each device appears with its first event. The corner is the one place we can find.
        self._send("NotifyPointerMotionRelative", "dd", -1e4, -1e4)
        self._position = (0, 0)
        self.press("shift")

    def _prepare_session(self):
        """Runs before the session starts."""

    def move(self, x, y):
        old_x, old_y = self._position
        self._send("NotifyPointerMotionRelative", "dd", x - old_x, y - old_y)
        self._position = (x, y)

    def button(self, name, down):
        self._send("NotifyPointerButton", "ib", BUTTONS[name], down)

    def wheel(self, notches):
        self._send("NotifyPointerAxisDiscrete", "ui", 0, notches)

    def fine_wheel(self, notches):
        """Turn a high-resolution wheel by a fraction of a notch."""
        self._send("NotifyPointerAxis", "ddu", 0.0, 10 * notches, _FROM_WHEEL)

    def key(self, name, down):
        self._send("NotifyKeyboardKeycode", "ub", KEYS[name], down)

    def _send(self, method, *arguments):
        self._mutter.call(self._session, method, *arguments)
        time.sleep(0.02)  # it answers before its input thread acts, and merges motions in a frame


class TouchScreen(RemoteInput):
    """Mutter takes a finger's position only within a stream of its screen."""

    def _prepare_session(self):
        properties = Properties(self._session).get("SessionId")
        ((_, name),) = unwrap_msg(self._mutter.bus.send_and_get_reply(properties))
        options = {"remote-desktop-session-id": ("s", name)}
        cast = _session(self._mutter, _SCREEN_CAST, "a{sv}", options)
        (self._stream,) = self._mutter.call(cast, "RecordMonitor", "sa{sv}", "", {})

    def unplug(self):
        self._send("Stop")

    def land(self, finger, x, y):
        self._send("NotifyTouchDown", "sudd", self._stream, finger, x, y)

    def slide(self, finger, x, y):
        self._send("NotifyTouchMotion", "sudd", self._stream, finger, x, y)

    def lift(self, finger):
        self._send("NotifyTouchUp", "u", finger)

    def swipe(self, start, *points):
        self.land(0, *start)
        for point in points:
            self.slide(0, *point)
        self.lift(0)


class Mutter(Compositor):
    def _start_server(self):
        width, height = self.size
        return self.start_service(
            *("mutter", "--headless", "--wayland", "--no-x11", "--sm-disable"),
            *("--virtual-monitor", f"{width}x{height}", "--wayland-display", SOCKET),
            env=self.bus_env | {"GSETTINGS_BACKEND": "memory"},
        )

    def _prepare(self):
        self.wait_for_bus_name(self.server, _REMOTE_DESKTOP)
        self.input = RemoteInput(self)

    def wait_until_shown(self, client):
        super().wait_until_shown(client)
        time.sleep(0.4)  # a new window grows into place, and until then pointer positions are off

    def plug_in_touch_screen(self):
        self._pipewire  # noqa: B018
        screen = TouchScreen(self)
        screen.swipe((self.size[0] - 20, self.size[1] - 20))  # which makes the device appear
        return screen

    def locate(self, client, inside=None):
        """The screen position of a window's top-left corner, found by pointing into it.

        `inside` is a point of the screen that it covers: by default, the middle.
        """
        x, y = inside or (self.size[0] // 2, self.size[1] // 2)

        def reports():
            return client.messages("wl_pointer.enter", "wl_pointer.motion")

        for nudge in (1, 0):
            before = len(reports())
            self.input.move(x + nudge, y)
            client.wait_for(lambda before=before: len(reports()) > before, "the pointer")
        time.sleep(0.1)
        inner_x, inner_y = map(float, reports()[-1].arguments[-2:])
        return round(x - inner_x), round(y - inner_y)

    def screenshot(self):
        """Mutter shows its screen only as a PipeWire stream, so take one frame of that."""
        self._pipewire  # noqa: B018
        session = _session(self, _SCREEN_CAST, "a{sv}", {})
        self.call(session, "RecordMonitor", "sa{sv}", "", {})
        added = MatchRule(type="signal", member="PipeWireStreamAdded")
        self.call(message_bus, "AddMatch", "s", added.serialise())
        with self.bus.filter(added) as queue:
            self.call(session, "Start")
            (node,) = self.bus.recv_until_filtered(queue, timeout=20).body
        pixels = self.run(
            *("gst-launch-1.0", "--quiet", "pipewiresrc", f"path={node}", "num-buffers=1"),
            *("!", "video/x-raw,format=BGRx", "!", "fdsink"),
        )
        self.call(session, "Stop")
        return Image.frombytes("RGB", self.size, pixels, "raw", "BGRX")

    @cached_property
    def _pipewire(self):
        daemon = self.start_service("pipewire", env=self.bus_env)
        daemon.wait_for((self.folder / "pipewire-0").exists, "PipeWire")
        return self.start_service("wireplumber", env=self.bus_env)
