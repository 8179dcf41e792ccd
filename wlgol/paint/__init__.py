"""The parts that `_render` includes: sampling, scanlines, sprites, damage boxes and the frame."""
