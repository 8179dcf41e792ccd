"""Private headless compositors for tests, benchmarks and `make run`, as root or any other user.

with Sway() as sway:
    app = sway.start_wlgol("glider")   # returns once the first frame is on screen
    sway.input.click(300, 200)
    sway.input.press("ctrl+z")
    app.settle()
    sway.screenshot().save("window.png")
"""

from tests.compositors.client import Client, wait_until
from tests.compositors.compositor import Compositor
from tests.compositors.mutter import Mutter
from tests.compositors.sway import Sway
from tests.compositors.weston import Weston

__all__ = ["Client", "Compositor", "Mutter", "Sway", "Weston", "wait_until"]
