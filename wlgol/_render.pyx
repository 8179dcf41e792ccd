"""The heart of a frame: which cells differ from a snapshot, their repainting, and their damage.

Nothing tells the renderer why cells changed. A tick, an edit and a moving preview are all just
bits that differ between the view and the snapshot of what a buffer holds, and XOR finds them 64 at
a time. Only blocks that were sampled anew since the snapshot are compared.

A cell that differs is painted whole, and no other pixel is written. The one exception is a row in
which so many differ that scanlines are cheaper: there the span from the first to the last is
written, with the same result.

For damage, the changes in a block are split where a row or a column has none, so two gliders give
two boxes even if they share a block. `_damage` then merges the boxes that are not worth having.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint64_t
from libc.string cimport memset

from wlgol._brush cimport Brush
from wlgol._damage cimport Damage, add_damage
from wlgol._pixels cimport Rect, Surface, overlap
from wlgol._planes cimport (
    BLOCK_SIDE, Planes, bit_length, bits_between, block_words, lowest_bit
)
from wlgol._view cimport View, pixels_of

cdef enum:
    DENSE_SHARE = 16  # a row is never painted by scanlines unless one in this many cells changed
    FINE_BLOCKS = 32  # with more changed blocks than this, damage is found by whole blocks
    SMALL_BLOCK_PX = 128  # no split within a block this small could save a box's worth


cdef inline int population(uint64_t word) noexcept nogil:
    """Sums of bits in pairs, nibbles and bytes. The baseline has no instruction for it."""
    word -= word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL)
    word = (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    return word * 0x0101010101010101ULL >> 56


cdef inline uint64_t lowest_run(uint64_t word) noexcept nogil:
    """The lowest run of ones. Adding its first bit carries through it, and clears it."""
    return word & ~(word + (word & (~word + 1)))


cdef inline bint compare_block(View view, Planes snapshot, Change* change) noexcept:
    """Fill in the dots of a change, and say if there are any."""
    cdef unsigned planes = view.planes.used[change.block] | snapshot.used[change.block]
    cdef Rect visible = view.visible
    cdef uint64_t columns = bits_between(visible.left - change.x, visible.right - change.x)
    cdef uint64_t rows = 0
    cdef const uint64_t* new
    cdef const uint64_t* old
    cdef int row
    memset(change.dots, 0, sizeof(change.dots))
    while planes:
        new = block_words(view.planes, lowest_bit(planes), change.block)
        old = block_words(snapshot, lowest_bit(planes), change.block)
        planes &= planes - 1
        for row in range(BLOCK_SIDE):
            change.dots[row] |= (new[row] ^ old[row]) & columns
    for row in reversed(range(BLOCK_SIDE)):
        rows = 2 * rows + (change.dots[row] != 0)
    change.rows = rows & bits_between(visible.top - change.y, visible.bottom - change.y)
    return change.rows != 0


cdef inline uint64_t columns_in(const Change* change, uint64_t rows) noexcept:
    cdef uint64_t columns = 0
    cdef int row
    for row in range(lowest_bit(rows), bit_length(rows)):
        columns |= change.dots[row]
    return columns


cdef inline Rect box_of(View view, const Change* change, uint64_t columns, uint64_t rows) noexcept:
    cdef Rect dots = Rect(
        change.x + lowest_bit(columns), change.y + lowest_bit(rows),
        change.x + bit_length(columns), change.y + bit_length(rows),
    )
    return overlap(pixels_of(view, dots), view.box)


cdef void outline_finely(View view, const Change* change, Damage* damage) noexcept:
    """A box for each run of changed columns, in each run of changed rows."""
    cdef uint64_t band, run, columns, rows = change.rows
    while rows:
        band = lowest_run(rows)
        rows ^= band
        columns = columns_in(change, band)
        while columns:
            run = lowest_run(columns)
            columns ^= run
            add_damage(damage, box_of(view, change, run, band))


cdef inline bint scanline_is_cheaper(View view, int changed, int span) noexcept:
    if changed * DENSE_SHARE < view.visible.right - view.visible.left or changed == 1:
        return False
    # Measured: the larger the cells, the less a scanline saves on each.
    return changed * (16 if view.cell_px < 4 else 2) >= span


cdef Py_ssize_t repaint_row(
    Brush brush, Surface surface, const Change* blocks, int count, int row,
    Cover cover, void* context,
) noexcept:
    """Repaint one row of dots, through the changed blocks that lie side by side."""
    cdef int y = blocks.y + row, changed = 0
    cdef Rect span = Rect(0, y, 0, y + 1)
    cdef const Change* change
    cdef uint64_t dots, run
    for change in blocks[:count]:
        dots = change.dots[row]
        if dots:
            if not changed:
                span.left = change.x + lowest_bit(dots)
            span.right = change.x + bit_length(dots)
            changed += population(dots)

    if scanline_is_cheaper(brush.view, changed, span.right - span.left):
        changed = span.right - span.left
        span = overlap(pixels_of(brush.view, span), brush.view.box)
        brush.fill_area(surface, span)
        if cover:
            cover(context, span)
        return changed

    for change in blocks[:count]:
        dots = change.dots[row]
        if dots:
            brush.fill_dots(surface, change.block, change.x, y, dots)
        while cover and dots:
            run = lowest_run(dots)
            dots ^= run
            cover(context, box_of(brush.view, change, run, <uint64_t>1 << row))
    return changed


@cython.final
cdef class Changes:
    """How a view differs from one snapshot."""

    def __cinit__(self, View view not None):
        self.view = view
        self.blocks = <Change*>PyMem_Malloc(view.planes.block_count * sizeof(Change))
        if not self.blocks:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.blocks)

    cdef void find(self, Planes snapshot) noexcept:
        cdef Planes planes = self.view.planes
        cdef Change* change
        cdef int block
        self.count = 0
        for block in range(planes.block_count):
            if planes.stamps[block] > snapshot.clock:
                change = &self.blocks[self.count]
                change.block = block
                change.x = block % planes.columns * BLOCK_SIDE
                change.y = block // planes.columns * BLOCK_SIDE
                self.count += compare_block(self.view, snapshot, change)

    cdef void outline(self, Damage* damage) noexcept:
        cdef bint finely = (
            self.count <= FINE_BLOCKS and BLOCK_SIDE * self.view.cell_px > SMALL_BLOCK_PX
        )
        cdef const Change* change
        for change in self.blocks[:self.count]:
            if finely:
                outline_finely(self.view, change, damage)
            else:
                add_damage(
                    damage, box_of(self.view, change, columns_in(change, change.rows), change.rows)
                )

    cdef Py_ssize_t repaint(
        self, Brush brush, Surface surface, Cover cover, void* context
    ) noexcept:
        """Returns the number of cells painted. `cover` is NULL if nothing lies over the canvas."""
        cdef Py_ssize_t painted = 0
        cdef uint64_t rows
        cdef int start = 0, end
        while start < self.count:
            end, rows = start, 0
            while end < self.count and self.blocks[end].y == self.blocks[start].y:
                rows |= self.blocks[end].rows
                end += 1
            while rows:
                painted += repaint_row(
                    brush, surface, self.blocks + start, end - start, lowest_bit(rows),
                    cover, context,
                )
                rows &= rows - 1
            start = end
        return painted

    cdef void record(self, Planes snapshot) noexcept:
        """Bring the snapshot up to the view, in every dot that is visible."""
        cdef const Change* change
        for change in self.blocks[:self.count]:
            snapshot.copy_block(self.view.planes, change.block)
        snapshot.clock = self.view.planes.clock
