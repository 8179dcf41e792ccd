from collections.abc import Sequence
from mmap import mmap
from typing import Self, final

from typing_extensions import disjoint_base

@final
class DotPlanes:
    def __new__(cls, columns: int, rows: int, depth: int) -> Self: ...

def shade_of(share: float, shift: int) -> int: ...

@final
class Sampler:
    def __new__(
        cls,
        planes: DotPlanes,
        first_plane: int,
        depth: int,
        trees: int,
        shift: int,
        by_state: bool = False,
    ) -> Self: ...

SHADES: int
DENSITIES: int

@final
class View:
    def __new__(
        cls, width: int, height: int, cell_px: int, shift: int, states: int, shaded: bool
    ) -> Self: ...
    def aim(self, left: int, top: int, x: int, y: int, bounds: object) -> None: ...

MAX_WEIGHT: int

@final
class Palette:
    def __new__(
        cls,
        bodies: Sequence[int],
        lines: Sequence[int],
        tenth_lines: Sequence[int],
        weight: int,
        icons: IconSheet | None = None,
    ) -> Self: ...

@final
class ScanlinePainter:
    def __new__(cls, view: View, palette: Palette) -> Self: ...

@final
class Sprite:
    def __new__(cls, width: int, height: int, rgba: bytes) -> Self: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...

@final
class Glyphs:
    def __new__(cls, characters: str, sheet: Sprite) -> Self: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...

@final
class IconSheet:
    def __new__(cls, sheet: Sprite, is_stencil: bool) -> Self: ...

@final
class LayerList: ...

@final
class Changes:
    def __new__(cls, view: View) -> Self: ...

@final
class BufferSnapshot: ...

@final
class Target:
    def __new__(cls, pixels: memoryview | mmap | bytearray, width: int, height: int) -> Self: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...

@disjoint_base
class Renderer:
    @property
    def cells_repainted(self) -> int: ...
    def prepare(self, scene: tuple[object, ...]) -> bool: ...
    def paint(self, target: Target) -> list[tuple[int, int, int, int]]: ...
    def sample(self, scene: tuple[object, ...]) -> None: ...
    def diff(self) -> None: ...
    def find_damage(self) -> bool: ...
