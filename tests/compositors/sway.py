"""Sway with pixman. A lone window fills the screen, so screen and window positions are the same."""

import io
import json
import os
import pwd
import subprocess
import time

from PIL import Image

from tests.compositors.client import wait_until
from tests.compositors.compositor import SOCKET, Compositor
from tests.compositors.virtual_input import VirtualInput

_CONFIG = """
output * resolution {width}x{height} scale {scale}
xwayland disable
default_border none
default_floating_border none
swaybg_command -
"""
_HEADLESS = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}


class Sway(Compositor):
    def __init__(self, size=(1280, 720), scale=1, config="", devices=True, inside=None):
        """`inside` another Sway, each output is a window there, and closing that unplugs it."""
        super().__init__(size)
        width, height = size
        self._config = _CONFIG.format(width=width, height=height, scale=scale) + config
        self._devices = devices
        self._backend = dict(_HEADLESS)
        if inside is not None:
            self._backend["WLR_BACKENDS"] = "wayland"
            self._backend["WAYLAND_DISPLAY"] = str(inside.folder / SOCKET)

    def _start_server(self):
        config = self.folder / "sway.conf"
        config.write_text(self._config)
        identity = {}
        if os.geteuid() == 0:  # sway refuses to run as root
            nobody = pwd.getpwnam("nobody")
            for path in (self.folder, config):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
            identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        # Without the flag it exits wherever NVIDIA's driver is loaded, though it uses no GPU here.
        command = ("sway", "--unsupported-gpu", "-c", config)
        return self.start_service(*command, env=self._backend, **identity)

    def _prepare(self):
        ipc = self.server.wait_for(lambda: list(self.folder.glob("sway-ipc.*")), "sway's IPC")
        self._wait_for_socket(ipc[0])
        self.env["SWAYSOCK"] = str(ipc[0])
        wait_until(lambda: self.query("get_outputs"), "an output")
        if self._devices:
            self.plug_in()

    def plug_in(self, pointer=True):
        """Add a pointer and a keyboard, as `self.input`."""
        self.input = VirtualInput(self.folder / SOCKET, self._screen_size(), pointer)
        self._cleanup.callback(self.input.unplug)

    def command(self, text):
        """Such as "output HEADLESS-1 scale 2" or "floating enable, resize set 500 300"."""
        self.run("swaymsg", "--", text)
        if "output" in text and hasattr(self, "input"):
            self.input.screen_size = self._screen_size()

    def query(self, kind):
        return json.loads(self.run("swaymsg", "-t", kind))

    def windows(self):
        """Sway's description of each window: name, app_id, pid, rect and so on."""
        found, nodes = [], [self.query("get_tree")]
        while nodes:
            node = nodes.pop()
            nodes += node["nodes"] + node["floating_nodes"]
            if "pid" in node:
                found.append(node)
        return found

    def dialogs(self):
        return [each for each in self.windows() if "portal" in (each["app_id"] or "")]

    def wait_for_dialog(self):
        """Give the portal's dialog the whole screen; return where Cancel and Open or Save are."""
        (dialog,) = wait_until(self.dialogs, "a dialog")
        self.command(f"[con_id={dialog['id']}] floating disable, layout tabbed, focus")
        time.sleep(1)  # for GTK to lay itself out and list the folder
        area = self.dialogs()[0]["rect"]
        return (40, area["y"] + 22), (area["width"] - 40, area["y"] + 22)

    def screenshot(self, output=None):
        """In the screen's own pixels. The pointer is in it: headless sway draws that too."""
        picture = self.run("grim", "-t", "ppm", *(["-o", output] if output else []), "-")
        return Image.open(io.BytesIO(picture)).convert("RGB")

    def hide_windows(self):
        self.command("workspace elsewhere")

    def show_windows(self):
        """After hide_windows. Sway then reads whole buffers, so stale pixels show."""
        self.command("workspace 1")

    def copy(self, data: bytes, mime_type="text/plain"):
        """Put data on the clipboard, and return the client that owns it."""
        source = self.folder / "copied"
        source.write_bytes(data)
        with source.open("rb") as stdin:
            owner = self.start("wl-copy", "--foreground", "--type", mime_type, stdin=stdin)
        owner.wait_for(lambda: owner.messages("zwlr_data_control_device_v1.set_selection"))
        owner.settle(0.05)
        return owner

    def paste(self):
        """What the clipboard holds, as bytes; nothing if it is empty."""
        return self.run("wl-paste", "--no-newline", check=False, stderr=subprocess.DEVNULL)

    def _screen_size(self):
        screen = self.query("get_tree")["rect"]
        return screen["width"], screen["height"]
