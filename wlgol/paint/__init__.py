"""What `_render` paints with: sampling, scanlines, sprites and damage boxes."""
