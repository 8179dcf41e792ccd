import pytest

from tests.wayland.driver import Probe


@pytest.fixture
def probe(sway):
    """The probe alone on sway, under the pointer, with nothing left to report."""
    probe = Probe(sway)
    sway.input.move(100, 100)
    probe.take()
    return probe
