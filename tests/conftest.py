import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.compositors import Mutter, Sway, Weston
from wlgol.kernels import _simd

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=_simd.available())
def simd(request):
    """Runs the test once on each vector variant that this processor has."""
    before = _simd.selected()
    _simd.select(request.param)
    yield request.param
    _simd.select(before)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keeps tests away from the user's settings, recovery files, patterns and desktop."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(home))
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)
    return home


@pytest.fixture
def sway():
    with Sway() as compositor:
        yield compositor


@pytest.fixture
def weston():
    with Weston() as compositor:
        yield compositor


@pytest.fixture
def mutter():
    with Mutter() as compositor:
        yield compositor


def pytest_sessionstart():
    """Children inherit ignored signals, but not handlers, and tests end children by signal.

    A shell's background job ignores SIGINT, and `nohup` ignores SIGHUP.
    """
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)
