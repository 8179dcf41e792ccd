"""Weston with pixman: it has no seat and no title bars, and holds each buffer until the next."""

from tests.compositors.compositor import SOCKET, Compositor


class Weston(Compositor):
    def _start_server(self):
        width, height = self.size
        return self.start_service(
            *("weston", "--backend=headless-backend.so", "--use-pixman", "--no-config"),
            *(f"--socket={SOCKET}", "--idle-time=0", f"--width={width}", f"--height={height}"),
        )
