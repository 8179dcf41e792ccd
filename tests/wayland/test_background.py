"""The wallpaper's layer. The tests have no KWin, so a stand-in offers its global."""

from types import SimpleNamespace

import pytest

from wlgol.wayland.background import layer_for


@pytest.mark.parametrize(("offered", "layer"), [(set(), 0), ({"org_kde_plasma_shell"}, 1)])
def test_it_lies_above_the_background_layer_only_on_kwin(offered, layer):
    assert layer_for(SimpleNamespace(offers=offered.__contains__)) == layer
