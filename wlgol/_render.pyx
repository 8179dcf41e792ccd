"""Which cells differ from a snapshot, their repainting, and their damage.

Nothing tells the renderer why cells changed. A tick, an edit and a moving preview are all just
bits that differ between the view and the snapshot of what a buffer holds, and XOR finds them 64 at
a time. Only blocks that were sampled anew since the snapshot are compared.

A cell that differs is painted whole, and no other pixel is written. The one exception is a row in
which so many differ that scanlines are cheaper: there the span from the first to the last is
written, with the same result.

For damage, the changes in a block are split where a row or a column has none, so two gliders give
two boxes even if they share a block. `damage.pxi` then merges boxes that are not worth having.

The rest of the renderer is in `paint/`, and is compiled as part of this module.
"""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from cpython.ref cimport PyObject
from libc.math cimport ldexpf
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove, memset

from wlgol._bits cimport leading_zeros, lowest_bit
from wlgol.kernels._simd cimport use_avx2
from wlgol.paint._pixels cimport (
    Pixel, Raster, Rect, area, encloses, hull, is_empty, overlap, pixel_at, rect_at,
)
from wlgol.store._store cimport EMPTY, LEAF_LEVEL, LEAF_SIDE, Id, children, density, leaf_rows
from wlgol.trees._tree cimport Tree

include "paint/dot_planes.pxi"
include "paint/regions.pxi"
include "paint/dot_states.pxi"
include "paint/sample.pxi"
include "paint/view.pxi"
include "paint/palette.pxi"
include "paint/scanlines.pxi"
include "paint/sprites.pxi"
include "paint/icons.pxi"
include "paint/layers.pxi"
include "paint/damage.pxi"

# The visible dots of one block that differ from a snapshot.
cdef struct Change:
    int block
    int x, y  # of the block's first dot
    uint64_t rows, columns  # a bit for each that has any
    uint64_t dots[BLOCK_SIDE]

# Called for each rectangle of pixels once it is painted, to put back what lies over it.
ctypedef void (*DrawLayers)(void* context, Rect painted) noexcept

cdef extern from "kernels/dots.h" nogil:
    uint64_t differ_with_avx2(
        const uint64_t* new, const uint64_t* old, uint64_t columns, bint first, uint64_t* changed
    )

cdef extern from "kernels/pixels.h" nogil:
    void fill_cell(Pixel* corner, ptrdiff_t stride, int size, int weight, const CellSprite* sprite)

cdef enum:
    # Scanlines win once a sixteenth of a row's cells change. From this size one cell is painted
    # with vectors, and profiles put the crossing at about half.
    LARGE_PX = 4
    FINE_BLOCKS = 32  # with more changed blocks than this, damage is found by whole blocks


cdef inline int count_bits(uint64_t word) noexcept nogil:
    """Sums of bits in pairs, nibbles and bytes. The baseline has no instruction for it."""
    word -= word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL)
    word = (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    return word * 0x0101010101010101ULL >> 56


cdef inline uint64_t lowest_run(uint64_t word) noexcept nogil:
    """The lowest run of ones. Adding its first bit carries through it, and clears it."""
    return word & ~(word + (word & (~word + 1)))


cdef inline uint64_t tenths_from(int first) noexcept nogil:
    """Which of 64 dots have a tenth line, given the coordinate of the first."""
    return 0x1004010040100401ULL << (9 - (first + 9) % 10)


cdef inline uint64_t differ_portably(
    const uint64_t* new, const uint64_t* old, uint64_t columns, bint first, uint64_t* changed
) noexcept nogil:
    """Add one plane's differences to the rows of `changed`. Returns the rows that have any."""
    cdef uint64_t rows = 0
    cdef int row
    for row in reversed(range(BLOCK_SIDE)):
        changed[row] = (0 if first else changed[row]) | (new[row] ^ old[row]) & columns
        rows = 2 * rows + (changed[row] != 0)
    return rows


cdef inline bint compare_block(View view, DotPlanes snapshot, bint avx2, Change* change) noexcept:
    """Fill in the dots of a change, and say if there are any."""
    cdef unsigned planes = view.planes.used[change.block] | snapshot.used[change.block]
    cdef Rect visible = view.visible
    cdef uint64_t columns = bits_between(visible.left - change.x, visible.right - change.x)
    cdef uint64_t rows = 0
    cdef const uint64_t* new
    cdef const uint64_t* old
    while planes:
        new = read_block(view.planes, lowest_bit(planes), change.block)
        old = read_block(snapshot, lowest_bit(planes), change.block)
        planes &= planes - 1
        if avx2:
            rows = differ_with_avx2(new, old, columns, not rows, change.dots)
        else:
            rows = differ_portably(new, old, columns, not rows, change.dots)
    change.rows = rows & bits_between(visible.top - change.y, visible.bottom - change.y)
    if change.rows:
        change.columns = columns_in(change, change.rows)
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
    """A box for each group of changed columns, in each run of changed rows."""
    cdef uint64_t band, group, groups, columns, rows = change.rows
    cdef int64_t column_area
    cdef int gap
    while rows:
        band = lowest_run(rows)
        rows ^= band
        groups = columns = columns_in(change, band)
        column_area = <int64_t>(bit_length(band) - lowest_bit(band)) * view.cell_px * view.cell_px
        gap = 1
        while gap < BLOCK_SIDE and 2 * gap * column_area < BOX_COST_PIXELS:  # close the narrow gaps
            groups |= groups << gap
            gap *= 2
        while groups:
            group = lowest_run(groups)
            groups ^= group
            add_damage(damage, box_of(view, change, columns & group, band))


# One block, as the loops over its cells need it.
cdef struct BlockCells:
    const uint64_t* changed  # by row
    const uint64_t* first_plane
    const uint64_t* words  # where that would be, if it is not in use
    size_t plane_words  # from one plane to the next
    unsigned further_planes  # in use
    uint64_t tenth_columns, tenth_rows
    const CellSprite* sprites
    Raster raster
    int left, top  # in the buffer
    Rect canvas


cdef inline const CellSprite* sprite_of(const BlockCells* cells, int column, int row) noexcept:
    cdef unsigned index = cells.first_plane[row] >> column & 1, planes = cells.further_planes
    cdef int plane
    while planes:
        plane = lowest_bit(planes)
        planes &= planes - 1
        index |= (cells.words[plane * cells.plane_words + row] >> column & 1) << plane
    return (cells.sprites + LINE_KINDS * index + (cells.tenth_columns >> column & 1)
            + TENTH_TOP * (cells.tenth_rows >> row & 1))


cdef inline void fill_rect(const BlockCells* cells, Rect rect, Pixel colour) noexcept:
    cdef int x, y
    rect = overlap(rect, cells.canvas)
    for y in range(rect.top, rect.bottom):
        for x in range(rect.left, rect.right):
            pixel_at(cells.raster, x, y)[0] = colour


cdef inline int fill_each(
    BlockCells cells, uint64_t columns, uint64_t rows, int size, int weight, bint cut
) noexcept:
    """Paint the changed cells in some rows and columns. `cut` ones may reach past the canvas."""
    cdef const CellSprite* sprite
    cdef uint64_t dots
    cdef int column, row, x, y, count = 0
    while rows:
        row = lowest_bit(rows)
        rows &= rows - 1
        dots = cells.changed[row] & columns
        while dots:
            column = lowest_bit(dots)
            dots &= dots - 1
            count += 1
            sprite = sprite_of(&cells, column, row)
            x, y = cells.left + column * size, cells.top + row * size
            if cut:
                fill_rect(&cells, rect_at(x, y, size, size), sprite.body[3])
                fill_rect(&cells, rect_at(x, y, size, weight), sprite.top[3])
                fill_rect(&cells, rect_at(x, y, weight, size), sprite.body[0])
                fill_rect(&cells, rect_at(x, y, weight, weight), sprite.top[0])
            else:
                fill_cell(pixel_at(cells.raster, x, y), cells.raster.stride, size, weight, sprite)
    return count


cdef int fill_cells(
    ScanlinePainter scanlines, Raster raster, const Change* change, uint64_t rows
) noexcept:
    """Paint the changed cells in some rows of a block, one by one, and count them."""
    cdef View view = scanlines.view
    cdef int count, size = view.cell_px, weight = scanlines.palette.weight
    cdef BlockCells cells
    cells.changed = &change.dots[0]
    cells.first_plane = read_block(view.planes, 0, change.block)
    cells.words = block_words(view.planes, 0, change.block)
    cells.plane_words = <size_t>view.planes.block_count * BLOCK_SIDE
    cells.further_planes = view.planes.used[change.block] & ~1
    cells.tenth_columns = tenths_from(view.tenth_x + change.x)
    cells.tenth_rows = tenths_from(view.tenth_y + change.y)
    cells.sprites, cells.raster, cells.canvas = scanlines.palette.sprites, raster, view.box
    cells.left, cells.top = view.left + change.x * size, view.top + change.y * size

    cdef Rect whole = view.whole
    cdef uint64_t columns = bits_between(whole.left - change.x, whole.right - change.x)
    cdef uint64_t cut_rows = rows & ~bits_between(whole.top - change.y, whole.bottom - change.y)
    rows ^= cut_rows
    # The commonest zooms are spelled out, so that their loops unroll.
    if size == 8 and weight == 1:
        count = fill_each(cells, columns, rows, 8, 1, False)
    elif size == 1:
        count = fill_each(cells, columns, rows, 1, 0, False)
    else:
        count = fill_each(cells, columns, rows, size, weight, False)
    if change.columns & ~columns:
        count += fill_each(cells, ~columns, rows, size, weight, True)
    if cut_rows:
        count += fill_each(cells, change.columns, cut_rows, size, weight, True)
    return count


cdef void finish_cells(
    ScanlinePainter scanlines, Raster raster, const Change* change, uint64_t rows,
    DrawLayers cover, void* context,
) noexcept:
    """Put icons, and then layers, over each run of cells that `fill_cells` has painted."""
    cdef Rect box
    cdef uint64_t dots, run, row
    while rows:
        row = rows & (~rows + 1)
        rows ^= row
        dots = change.dots[lowest_bit(row)]
        while dots:
            run = lowest_run(dots)
            dots ^= run
            box = box_of(scanlines.view, change, run, row)
            if scanlines.palette.icons is not None:
                draw_icons(scanlines.view, scanlines.palette, raster, box)
            if cover:
                cover(context, box)


cdef inline Rect span_of(const Change* blocks, int count, int row) noexcept:
    """From the first changed dot of a row to its last."""
    cdef const Change* last = blocks + count - 1
    while not blocks.dots[row]:
        blocks += 1
    while not last.dots[row]:
        last -= 1
    return Rect(
        blocks.x + lowest_bit(blocks.dots[row]), blocks.y + row,
        last.x + bit_length(last.dots[row]), blocks.y + row + 1,
    )


cdef uint64_t dense_rows(View view, const Change* blocks, int count) noexcept:
    """The rows in which so many cells changed that scanlines are cheaper."""
    cdef int width = view.visible.right - view.visible.left
    cdef int dense = max(2, (width + 15) // 16 if view.cell_px < LARGE_PX else (width + 1) // 2)
    cdef uint64_t rows = 0, result = 0
    cdef const Change* change
    cdef int row, total = 0
    for change in blocks[:count]:
        rows |= change.rows
        total += count_bits(change.columns)
    if total < dense:
        return 0
    while rows:
        row = lowest_bit(rows)
        rows &= rows - 1
        total = 0
        for change in blocks[:count]:
            total += count_bits(change.dots[row])
        result |= <uint64_t>(total >= dense) << row
    return result


cdef Py_ssize_t repaint_band(
    ScanlinePainter scanlines, Raster raster, const Change* blocks, int count,
    DrawLayers cover, void* context
) noexcept:
    """Repaint changed blocks that lie side by side. Returns the number of cells painted."""
    cdef uint64_t dense = dense_rows(scanlines.view, blocks, count)
    cdef Py_ssize_t painted = 0
    cdef const Change* change
    cdef Rect span
    for change in blocks[:count]:
        if change.rows & ~dense:
            painted += fill_cells(scanlines, raster, change, change.rows & ~dense)
            if cover or scanlines.palette.icons is not None:
                finish_cells(scanlines, raster, change, change.rows & ~dense, cover, context)
    while dense:
        span = span_of(blocks, count, lowest_bit(dense))
        dense &= dense - 1
        painted += span.right - span.left
        span = overlap(pixels_of(scanlines.view, span), scanlines.view.box)
        scanlines.fill_area(raster, span)
        if cover:
            cover(context, span)
    return painted


@cython.final
cdef class Changes:
    """How a view differs from one snapshot."""

    cdef View view
    cdef Change* blocks  # in reading order
    cdef int count

    def __cinit__(self, View view not None):
        self.view = view
        self.blocks = <Change*>PyMem_Malloc(view.planes.block_count * sizeof(Change))
        if not self.blocks:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.blocks)

    cdef void find(self, DotPlanes snapshot) noexcept:
        cdef DotPlanes planes = self.view.planes
        cdef Change* change
        cdef bint avx2 = use_avx2()
        cdef int block
        self.count = 0
        for block in range(planes.block_count):
            if planes.changed_at[block] > snapshot.clock:
                change = &self.blocks[self.count]
                change.block = block
                change.x = block % planes.columns * BLOCK_SIDE
                change.y = block // planes.columns * BLOCK_SIDE
                self.count += compare_block(self.view, snapshot, avx2, change)

    cdef void outline(self, Damage* damage) noexcept:
        cdef const Change* change
        for change in self.blocks[:self.count]:
            if self.count <= FINE_BLOCKS:
                outline_finely(self.view, change, damage)
            else:
                add_damage(damage, box_of(self.view, change, change.columns, change.rows))

    cdef Py_ssize_t repaint(
        self, ScanlinePainter scanlines, Raster raster, DrawLayers cover, void* context
    ) noexcept:
        """Returns the number of cells painted. `cover` is NULL if nothing lies over the canvas."""
        cdef Py_ssize_t painted = 0
        cdef int start = 0, end
        for end in range(1, self.count + 1):
            if end == self.count or self.blocks[end].y != self.blocks[start].y:
                painted += repaint_band(
                    scanlines, raster, self.blocks + start, end - start, cover, context
                )
                start = end
        return painted

    cdef void record(self, DotPlanes snapshot) noexcept:
        """Bring the snapshot up to the view, in every dot that is visible."""
        cdef const Change* change
        for change in self.blocks[:self.count]:
            snapshot.copy_block(self.view.planes, change.block)
        snapshot.clock = self.view.planes.clock


include "paint/frame.pxi"
