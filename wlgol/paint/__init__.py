"""The parts of the renderer round `_render`: sampling, scanlines, sprites and damage boxes."""
