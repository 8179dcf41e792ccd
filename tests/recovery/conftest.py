import pytest

from wlgol.desktop.recovery import database


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    """A journal that a test holds stays held, so waiting for it would only take time."""
    monkeypatch.setattr(database, "WRITE_WAIT_SECONDS", 0.001)
