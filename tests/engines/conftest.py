import gc

import pytest

from wlgol.store import _store


@pytest.fixture(autouse=True)
def clean_store():
    """Each test starts with no garbage, and may change the budget."""
    gc.collect()
    _store.collect()
    yield
    _store.set_budget(_store.default_budget())
