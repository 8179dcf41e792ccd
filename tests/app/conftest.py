import pytest

from tests.app.driver import Driver


@pytest.fixture(autouse=True)
def checked_layouts(monkeypatch):
    monkeypatch.setattr(Driver, "checks_layouts", True)
