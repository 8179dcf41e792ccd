# What the camera sees, as bit planes.
#
# This is where coordinates of any size end. Aiming the camera works out, in Python integers, the
# place of four large squares that cover the canvas. Everything from there to the pixels is in small
# C integers relative to those, and is as exact 2^1000 cells from the origin as it is beside it.
#
# The planes are the cells' own, then one for each overlay, then one for the outside of a bounded
# grid. The cells have one for each bit of the state and, zoomed out, two more for the density; or,
# when `shaded`, only four of shade. `view.palette` has a colour for each combination, so the
# renderer never knows what a plane means.

# The planes that follow those of the cells, in the order of `scene.Overlays`.
cdef enum:
    OVERLAY_COUNT = 4
    OUTSIDE_PLANE = 4  # beyond the edge of a bounded grid
    COVER_PLANES = 5


cdef inline Rect pixels_of(View view, Rect dots) noexcept:
    """Where some dots lie in the buffer, before clipping to the canvas."""
    cdef int size = view.cell_px
    return Rect(
        view.left + dots.left * size, view.top + dots.top * size,
        view.left + dots.right * size, view.top + dots.bottom * size,
    )


cdef inline Rect dots_of(View view, Rect pixels) noexcept:
    """The dots that some pixels of the canvas touch."""
    cdef int size = view.cell_px
    return Rect(
        (pixels.left - view.left) // size, (pixels.top - view.top) // size,
        (pixels.right - 1 - view.left) // size + 1, (pixels.bottom - 1 - view.top) // size + 1,
    )


SHADES = (1 << SHADE_PLANES) - 1
DENSITIES = 1 << DENSITY_PLANES
cdef object NO_CELLS = Tree()


cdef bytes encode(number, Coordinate* coordinate):
    """Fill in a coordinate. It points into the bytes returned."""
    coordinate.negative = number < 0
    coordinate.length = max(number, ~number).bit_length()
    cdef bytes bits = number.to_bytes(coordinate.length // 8 + 1, "little", signed=True)
    coordinate.bits = bits
    return bits


cdef (int, int) dots_inside(start, length, shift, first_dot, int dots):
    """Which of some dots touch a bounded grid, along one axis. A length of 0 is unbounded."""
    if not length:
        return 0, dots
    low, high = (start >> shift) - first_dot, ((start + length - 1) >> shift) + 1 - first_dot
    return min(max(low, 0), dots), min(max(high, 0), dots)


@cython.final
cdef class View:
    """A canvas of one size, at one zoom, for one number of states. `aim` it before sampling."""

    cdef DotPlanes planes
    cdef int cell_planes  # of states, or of shades
    cdef int tree_count, shift, cell_px
    cdef list cell_samplers
    cdef list overlay_samplers  # None until that overlay is first shown
    cdef object overlays  # as last sampled

    cdef object block_x, block_y  # of the first block, in the whole universe
    cdef Anchors anchors
    cdef list anchor_bits  # owns what the anchors point to

    cdef Rect box  # the canvas, in the buffer
    cdef Rect visible  # the dots that it shows, in whole or in part
    cdef Rect whole  # those that its edges do not cut
    cdef int left, top  # the buffer pixel where the first block starts
    cdef int tenth_x, tenth_y  # the first dot's coordinates, modulo ten

    def __cinit__(self, int width, int height, int cell_px, int shift, int states, bint shaded):
        if cell_px < 1 or shift < 0:
            raise ValueError("a cell's size must be positive")
        self.cell_px, self.shift = cell_px, shift
        self.tree_count = (<object>states - 1).bit_length()
        self.cell_planes = self.tree_count + (DENSITY_PLANES if shift else 0)
        self.cell_planes = SHADE_PLANES if shaded else self.cell_planes
        self.box = rect_at(0, 0, max(width, 0), max(height, 0))

        # Enough for the canvas at any offset within the first block.
        cdef int block_px = BLOCK_SIDE * cell_px
        self.planes = DotPlanes(
            (self.box.right + block_px - 1) // block_px + 1,
            (self.box.bottom + block_px - 1) // block_px + 1,
            self.cell_planes + COVER_PLANES,
        )
        if shaded:
            self.cell_samplers = [Sampler(self.planes, 0, SHADE_PLANES, self.tree_count, shift)]
        elif shift:  # a sampler writes four planes at most
            self.cell_samplers = [
                Sampler(self.planes, i, min(self.tree_count - i, 4), self.tree_count, shift, True)
                for i in range(0, self.tree_count, 4)
            ]
            self.cell_samplers.append(
                Sampler(self.planes, self.tree_count, DENSITY_PLANES, self.tree_count, shift)
            )
        else:
            self.cell_samplers = [
                Sampler(self.planes, i, 1, 1, shift) for i in range(self.tree_count)
            ]
        self.overlay_samplers = [None] * OVERLAY_COUNT

    def aim(self, int left, int top, x, y, bounds):
        """Put the canvas at (left, top) in the buffer, and show the camera's pixel (x, y) there."""
        cdef Rect old = self.box
        self.box = rect_at(left, top, old.right - old.left, old.bottom - old.top)
        block_x, hidden_x = divmod(x, BLOCK_SIDE * self.cell_px)
        block_y, hidden_y = divmod(y, BLOCK_SIDE * self.cell_px)
        if (block_x, block_y) != (self.block_x, self.block_y):
            self.move_to(block_x, block_y)
        self.left, self.top = left - hidden_x, top - hidden_y
        self.visible = dots_of(self, self.box)
        cdef Rect reach = pixels_of(self, self.visible)
        self.whole = Rect(
            self.visible.left + (reach.left < self.box.left),
            self.visible.top + (reach.top < self.box.top),
            self.visible.right - (reach.right > self.box.right),
            self.visible.bottom - (reach.bottom > self.box.bottom),
        )

        dot_x, dot_y = block_x * BLOCK_SIDE, block_y * BLOCK_SIDE
        self.tenth_x, self.tenth_y = dot_x % 10, dot_y % 10
        cdef DotPlanes planes = self.planes
        cdef Rect inside = Rect(0, 0, planes.columns * BLOCK_SIDE, planes.rows * BLOCK_SIDE)
        if bounds is not None:
            inside.left, inside.right = dots_inside(
                bounds.left, bounds.width, self.shift, dot_x, inside.right
            )
            inside.top, inside.bottom = dots_inside(
                bounds.top, bounds.height, self.shift, dot_y, inside.bottom
            )
        self.mark_outside(inside)

    cdef int move_to(self, block_x, block_y) except -1:
        cdef int distance = 0
        if self.block_x is not None:
            across, down = block_x - self.block_x, block_y - self.block_y
            if abs(across) < self.planes.columns and abs(down) < self.planes.rows:
                distance = down * self.planes.columns + across
        self.planes.scroll(distance)
        for sampler in self.cell_samplers + self.overlay_samplers:
            if sampler is not None:
                (<Sampler>sampler).scroll(distance)
        self.block_x, self.block_y, self.overlays = block_x, block_y, None

        levels = (<object>max(self.planes.columns, self.planes.rows) - 1).bit_length()
        self.anchors.level = BLOCK_LEVEL + self.shift + levels
        self.anchors.side = 1 << levels
        self.anchors.left = -(block_x % self.anchors.side)
        self.anchors.top = -(block_y % self.anchors.side)
        self.anchor_bits = []
        for i in range(2):
            self.anchor_bits.append(encode((block_x >> levels) + i, &self.anchors.x[i]))
            self.anchor_bits.append(encode((block_y >> levels) + i, &self.anchors.y[i]))
        return 0

    cdef void mark_outside(self, Rect inside) noexcept:
        cdef int block, row, plane = self.cell_planes + OUTSIDE_PLANE
        cdef uint64_t columns
        cdef uint64_t* words
        cdef Rect dots
        for block in range(self.planes.block_count):
            dots = rect_at(
                block % self.planes.columns * BLOCK_SIDE, block // self.planes.columns * BLOCK_SIDE,
                BLOCK_SIDE, BLOCK_SIDE,
            )
            if encloses(inside, dots) and not self.planes.used[block] >> plane & 1:
                continue
            words = block_words(self.planes, plane, block)
            columns = bits_between(inside.left - dots.left, inside.right - dots.left)
            for row in range(BLOCK_SIDE):
                words[row] = ~(columns if inside.top <= dots.top + row < inside.bottom else 0)
            self.planes.touch(block, 1 << plane, not encloses(inside, dots))

    cdef int sample(self, tuple trees, overlays) except -1:
        """Bring the planes up to a pattern's trees, and to a `scene.Overlays`."""
        cdef int i
        if trees is None or len(trees) != self.tree_count:
            raise ValueError(f"this number of states needs {self.tree_count} planes")
        if self.shift:
            for sampler in self.cell_samplers:
                (<Sampler>sampler).sample(trees, &self.anchors)
        else:
            for i in range(self.tree_count):
                (<Sampler>self.cell_samplers[i]).sample((trees[i],), &self.anchors)

        if overlays is self.overlays:
            return 0
        for i in range(OVERLAY_COUNT):
            tree = overlays[i]
            if self.overlay_samplers[i] is None:
                if tree is None:
                    continue
                self.overlay_samplers[i] = Sampler(
                    self.planes, self.cell_planes + i, 1, 1, self.shift
                )
            (<Sampler>self.overlay_samplers[i]).sample(
                (NO_CELLS if tree is None else tree,), &self.anchors
            )
        self.overlays = overlays
        return 0
