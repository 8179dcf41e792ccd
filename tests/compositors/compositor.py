"""What all the test compositors share: a private folder, a private bus, and their clients."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from jeepney import DBusAddress, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.compositors.client import Client

ROOT = Path(__file__).parents[2]
SOCKET = "wayland-1"

# No service folders, so nothing is started behind a test's back.
_BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>{address}</listen>
  <policy context="default">
    <allow send_destination="*"/> <allow receive_sender="*"/> <allow own="*"/>
  </policy>
</busconfig>"""

_OF_THE_USERS_DESKTOP = ("WAYLAND_", "XDG_", "DBUS_", "XCURSOR_", "DISPLAY", "SWAYSOCK")


class Compositor:
    """A context manager. Leaving it ends everything that it started."""

    def __init__(self, size=(1280, 720)):
        self.size = size
        self._cleanup = ExitStack()
        self._started = 0

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="wlgol-"))  # short: it will hold sockets
        self._cleanup.callback(shutil.rmtree, self.folder, ignore_errors=True)
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(_OF_THE_USERS_DESKTOP)
        }
        self.env |= {"XDG_RUNTIME_DIR": str(self.folder), "WAYLAND_DISPLAY": SOCKET}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        for kind in ("CONFIG", "DATA", "STATE"):
            self.env[f"XDG_{kind}_HOME"] = str(self.folder / kind.lower())
        try:
            self.server = self._start_server()
            self._wait_for_socket(self.folder / SOCKET)
            self._prepare()
        except BaseException:
            self._cleanup.close()
            raise
        return self

    def __exit__(self, *exception):
        self._cleanup.close()

    def _start_server(self):
        raise NotImplementedError

    def _prepare(self):
        """Runs once the server is listening."""

    def _wait_for_socket(self, path):
        """A socket's file appears a moment before its server listens on it."""

        def is_listening():
            with socket.socket(socket.AF_UNIX) as probe:
                return probe.connect_ex(str(path)) == 0

        self.server.wait_for(is_listening, f"a server on {path.name}")

    # Clients

    def start(self, *command, env=None, debug=True, **options):
        """Start a client. With `debug`, its log holds every Wayland message."""
        env = self.env | ({"WAYLAND_DEBUG": "client"} if debug else {}) | (env or {})
        # A shell's background jobs ignore some signals, and their children would too.
        return self._spawn(["env", "--default-signal", *command], env=env, **options)

    def start_python(self, module, *arguments, env=None, **options):
        """Start a module of this checkout, whatever the working folder."""
        env = {"PYTHONPATH": str(ROOT)} | (env or {})
        return self.start(sys.executable, "-m", module, *arguments, env=env, **options)

    def start_wlgol(self, *arguments, **options):
        """Start the app and wait until its first frame has been shown. Needs the debug log."""
        app = self.start_python("wlgol", *arguments, **options)
        self.wait_until_shown(app)
        return app

    def wait_until_shown(self, client):
        client.wait_for(lambda: client.messages("wl_surface.enter"), "its first frame")

    def run(self, *command, **options):
        """Run a client to its end and return its output, as bytes."""
        options = {"stdout": subprocess.PIPE, "timeout": 20, "check": True} | options
        return subprocess.run(command, env=self.env, **options).stdout

    def start_service(self, *command, env=None, **options):
        """Start a part of the desktop, in a bare environment."""
        bare = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"}
        bare["XDG_RUNTIME_DIR"] = str(self.folder)
        options = {"stdout": subprocess.DEVNULL, "cwd": self.folder} | options
        return self._spawn(command, env=bare | (env or {}), **options)

    def _spawn(self, command, **options):
        self._started += 1
        log = self.folder / f"{self._started}.log"
        client = Client([str(part) for part in command], log, **options)
        self._cleanup.callback(client.kill)
        return client

    # D-Bus

    @cached_property
    def bus_env(self):
        """Starts a private session bus. Clients see it only if given this environment."""
        socket = self.folder / "session-bus"
        address = f"unix:path={socket}"
        config = self.folder / "bus.conf"
        config.write_text(_BUS_CONFIG.format(address=address))
        daemon = self.start_service("dbus-daemon", "--nofork", f"--config-file={config}")
        daemon.wait_for(socket.exists, "the bus")
        return {"DBUS_SESSION_BUS_ADDRESS": address}

    @cached_property
    def bus(self):
        address = self.bus_env["DBUS_SESSION_BUS_ADDRESS"]
        return self._cleanup.enter_context(open_dbus_connection(address))

    def call(self, target: DBusAddress, method, signature=None, *arguments):
        message = new_method_call(target, method, signature, arguments)
        return unwrap_msg(self.bus.send_and_get_reply(message, timeout=20))

    def wait_for_bus_name(self, service, name):
        service.wait_for(lambda: self.call(message_bus, "NameHasOwner", "s", name)[0], name)

    def start_portal(self):
        """Start the real desktop portal with its GTK dialogs, for clients started from now on."""
        env = self.bus_env | {
            "WAYLAND_DISPLAY": SOCKET,
            "XDG_CURRENT_DESKTOP": "GNOME",
            "GDK_BACKEND": "wayland",
            "GSETTINGS_BACKEND": "keyfile",
            "NO_AT_BRIDGE": "1",
        }
        self.set_colour_scheme("default")
        self.portal_backend = self.start_service("/usr/libexec/xdg-desktop-portal-gtk", env=env)
        self.wait_for_bus_name(self.portal_backend, "org.freedesktop.impl.portal.desktop.gtk")
        portal = self.start_service("/usr/libexec/xdg-desktop-portal", env=env)
        self.wait_for_bus_name(portal, "org.freedesktop.portal.Desktop")
        self.env |= self.bus_env
        return portal

    def set_colour_scheme(self, scheme):
        """One of "default", "prefer-dark" and "prefer-light", as the portal will report it."""
        settings = self.folder / ".config/glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True, exist_ok=True)
        draft = settings.with_name("draft")
        draft.write_text(f"[org/gnome/desktop/interface]\ncolor-scheme='{scheme}'\n")
        draft.replace(settings)
