# Samples trees into bit planes, visiting only what is in sight and has changed.
#
# A sampler remembers the tree that it drew last, and walks that and the new one side by side. Equal
# ids are equal squares, so it turns back wherever they match: a frame costs what moved, however
# much stands still. Each block also remembers its own node, so that after a pan only the blocks
# that came into sight are drawn.
#
# At a pixel or more to a cell, a leaf's rows are copied as they are. Further out the walk stops at
# the level of one pixel, and the dot gets a shade from the density there: 0 if it is empty, and 1
# to 15 in steps of half an octave. An overlay has one plane, which says only whether there is any
# cell. Several trees, the bit planes of a rule's states, can be shaded as one: their leaves are
# merged, and above the leaves the densest tree stands for them all. If the rule has colours of its
# own, a dot instead takes the state of one of its cells, so that signals show on their wires.
#
# Shades are put together a row at a time, in a word that has a lane of 16 dots for each plane:
#
#     63        48 47        32 31        16 15         0
#     [ plane 3  ] [ plane 2  ] [ plane 1  ] [ plane 0  ]

cdef enum:
    SHADE_PLANES = 4
    DENSITY_PLANES = 2  # a coarse shade, beside the state of a dot that shows one
    DUPLICATE_BITS = 10

# Four squares, two by two, that together cover the grid of blocks.
cdef struct Anchors:
    Coordinate x[2]
    Coordinate y[2]
    int level
    int side  # in blocks
    int left, top  # of the first, in blocks; never above zero


cdef enum:
    DENSEST = (1 << SHADE_PLANES) - 1

cdef uint64_t LANES[DENSEST + 1]  # by shade: one dot of it
cdef uint32_t COUNTS[LEAF_LEVEL][256]  # by shift and eight cells: a byte of population for each dot


cpdef int shade_of(float share, int shift) noexcept:
    """The shade of a dot that is not empty, from the share of its cells that are alive.

    Patterns are sparser the larger the dot, so the share that gets the densest shade falls from
    3/4, in a dot of 8 cells a side, to 3/32 in one of 64.
    """
    cdef int densest = half_octaves(0.75) - 2 * min(max(shift - 3, 0), 3)
    return min(max(1, DENSEST - densest + half_octaves(share)), DENSEST)


cdef inline int shade_in(int depth, int shade) noexcept:
    """What so many planes hold of a shade. The coarse ones are the octaves up to the densest."""
    if depth == DENSITY_PLANES:
        return max(shade - (DENSEST - 7), 0) >> 1
    return 1 if depth == 1 else shade


cdef inline int half_octaves(float number) noexcept:
    """A float's exponent and first fraction bit, which count up at 1, 1.5, 2, 3, 4, 6..."""
    cdef uint32_t bits
    memcpy(&bits, &number, sizeof(bits))
    return bits >> 22


cdef void fill_tables() noexcept:
    cdef int value, bit, shift
    for value in range(DENSEST + 1):
        for bit in range(SHADE_PLANES):
            LANES[value] |= <uint64_t>(value >> bit & 1) << (16 * bit)
    for shift in range(1, LEAF_LEVEL):
        for value in range(256):
            for bit in range(8):
                COUNTS[shift][value] += (value >> bit & 1) << (8 * (bit >> shift))


fill_tables()


cdef void copy_cells(Region new, Region old, uint64_t* rows) noexcept:
    """Copy the leaves that differ into a block of one dot to a cell, four leaves wide."""
    cdef const Id* leaves
    cdef const Id* old_leaves
    cdef const uint16_t* cells
    cdef uint16_t* corner
    cdef int outer, inner, x, y, row
    for outer in range(4):
        leaves = children(quadrant(new, outer).id)
        old_leaves = children(quadrant(old, outer).id)
        for inner in range(4):
            if leaves[inner] != old_leaves[inner]:
                x, y = 2 * (outer & 1) + (inner & 1), (outer & 2) + (inner >> 1)
                cells = leaf_rows(leaves[inner])
                corner = <uint16_t*>(rows + y * LEAF_SIDE) + x
                for row in range(LEAF_SIDE):
                    memcpy(corner + 4 * row, cells + row, sizeof(uint16_t))


cdef inline uint64_t shade_row(const uint16_t* cells, int shift, const uint64_t* values) noexcept:
    """One row of dots, from the rows of a leaf that it covers."""
    cdef uint64_t counts = 0, lanes = 0
    cdef int row, dot
    for row in range(1 << shift):
        counts += COUNTS[shift][cells[row] & 0xFF]
        counts += <uint64_t>COUNTS[shift][cells[row] >> 8] << (64 >> shift)
    for dot in range(LEAF_SIDE >> shift):
        lanes |= values[counts >> (8 * dot) & 0xFF] << dot
    return lanes


@cython.final
cdef class Sampler:
    """Keeps `depth` planes, from `first_plane` on, showing some trees at one zoom."""

    cdef DotPlanes planes
    cdef int first_plane, depth  # the planes that this sampler writes
    cdef int tree_count, shift
    cdef bint by_state  # a dot shows bits of one cell's state, from `first_plane` up, not a shade
    cdef uint64_t lanes_by_count[65]  # a dot's value, by its population
    cdef uint64_t lanes_by_pair[256]  # two dots of 2x2 cells, by their top and bottom nibbles
    cdef tuple trees  # last sampled; holding them keeps every id below from being reused
    cdef Region anchored[4][MAX_PLANES]  # their squares at the anchors
    cdef Region* drawn  # by block, then tree: what the block shows
    cdef bint moved  # whether blocks have changed places since the last sample
    # By a hash of a node: a block that may already show it.
    cdef int duplicates[1 << DUPLICATE_BITS]

    def __cinit__(
        self, DotPlanes planes not None, int first_plane, int depth, int trees, int shift,
        bint by_state=False,
    ):
        if not 0 < trees <= MAX_PLANES:
            raise ValueError(f"cannot sample {trees} trees as one")
        self.planes, self.first_plane, self.depth = planes, first_plane, depth
        self.tree_count, self.shift, self.by_state = trees, shift, by_state
        self.drawn = <Region*>allocate(planes.block_count, trees * sizeof(Region))

        cdef int count, counts, pair, shade, cells = 1 << 2 * min(shift, LEAF_LEVEL - 1)
        for count in range(1, cells + 1):
            shade = shade_in(depth, shade_of(<float>count / cells, shift))
            self.lanes_by_count[count] = LANES[shade]
        if shift == 1:
            for pair in range(256):
                counts = COUNTS[1][pair & 15] + COUNTS[1][pair >> 4]
                self.lanes_by_pair[pair] = (
                    self.lanes_by_count[counts & 0xFF] | self.lanes_by_count[counts >> 8] << 1
                )

    def __dealloc__(self):
        PyMem_Free(self.drawn)

    cdef void scroll(self, int blocks) noexcept:
        """Follow the planes when they scroll, after which the anchors may differ."""
        slide(self.drawn, self.tree_count * sizeof(Region), self.planes.block_count, blocks)
        self.moved = True

    cdef int sample(self, tuple trees, const Anchors* anchors) except -1:
        cdef Region squares[4][MAX_PLANES]
        cdef int i, anchor
        cdef Tree tree
        for i in range(self.tree_count):
            tree = <Tree?>trees[i]
            for anchor in range(4):
                squares[anchor][i] = square_at(
                    tree, &anchors.x[anchor & 1], &anchors.y[anchor >> 1], anchors.level
                )
        for anchor in range(4):
            self.visit(
                squares[anchor], self.anchored[anchor], anchors.side,
                anchors.left + (anchor & 1) * anchors.side,
                anchors.top + (anchor >> 1) * anchors.side,
            )
            copy_regions(squares[anchor], self.tree_count, self.anchored[anchor])
        self.trees, self.moved = trees, False
        return 0

    cdef inline void visit(
        self, const Region* new, const Region* old, int side, int x, int y
    ) noexcept:
        """Walk a square if it is in the grid and has changed. Sizes and places are in blocks."""
        if self.moved or not same_regions(new, old, self.tree_count):
            if -side < x < self.planes.columns and -side < y < self.planes.rows:
                self.walk(new, old, side, x, y)

    cdef void walk(self, const Region* new, const Region* old, int side, int x, int y) noexcept:
        if side == 1:
            self.draw_block(new, y * self.planes.columns + x)
            return
        cdef Region new_part[MAX_PLANES]
        cdef Region old_part[MAX_PLANES]
        cdef int part, half = side // 2
        for part in range(4):
            quadrants(new, self.tree_count, part, new_part)
            quadrants(old, self.tree_count, part, old_part)
            self.visit(new_part, old_part, half, x + (part & 1) * half, y + (part >> 1) * half)

    cdef void draw_block(self, const Region* squares, int block) noexcept:
        cdef Region* drawn = self.drawn + block * self.tree_count
        if same_regions(squares, drawn, self.tree_count):
            return
        cdef bint used = not all_empty(squares, self.tree_count)
        if used:
            self.fill_block(squares, drawn, block)
        copy_regions(squares, self.tree_count, drawn)
        self.planes.touch(block, ((1 << self.depth) - 1) << self.first_plane, used)

    cdef inline void fill_block(self, const Region* new, const Region* old, int block) noexcept:
        cdef int plane, first = self.first_plane
        cdef uint64_t* rows = block_words(self.planes, first, block)
        if self.shift and self.copy_duplicate(new, block):
            return
        if all_empty(old, self.tree_count):
            for plane in range(first, first + self.depth):
                memset(block_words(self.planes, plane, block), 0, BLOCK_BYTES)
        if self.shift:
            self.shade(new, old, BLOCK_LEVEL + self.shift, rows, 0)
        else:
            copy_cells(new[0], old[0], rows)

    cdef inline bint copy_duplicate(self, const Region* squares, int block) noexcept:
        """Copy a block that shows the same node, as in a selection or a field of metapixels."""
        cdef uint32_t slot = <uint32_t>(squares.id * 0x9E3779B1U) >> (32 - DUPLICATE_BITS)
        cdef int plane, duplicate = self.duplicates[slot]
        self.duplicates[slot] = block
        if not same_regions(squares, self.drawn + duplicate * self.tree_count, self.tree_count):
            return False
        for plane in range(self.first_plane, self.first_plane + self.depth):
            memcpy(
                block_words(self.planes, plane, block), block_words(self.planes, plane, duplicate),
                BLOCK_BYTES,
            )
        return True

    cdef void shade(
        self, const Region* new, const Region* old, int level, uint64_t* rows, int x
    ) noexcept:
        """Redraw an inner node of several dots, which starts at bit `x` of `rows`."""
        cdef Region new_part[MAX_PLANES]
        cdef Region old_part[MAX_PLANES]
        cdef uint64_t lanes[2]
        cdef uint64_t* part_rows
        cdef int part, part_x, half = 1 << (level - 1 - self.shift)
        if half == 1:
            lanes[0] = lanes[1] = 0
            for part in range(4):
                quadrants(new, self.tree_count, part, new_part)
                lanes[part >> 1] |= self.dot_value(new_part) << (part & 1)
            self.put(rows, x, 2, lanes[0])
            self.put(rows + 1, x, 2, lanes[1])
        else:
            for part in range(4):
                quadrants(new, self.tree_count, part, new_part)
                quadrants(old, self.tree_count, part, old_part)
                if same_regions(new_part, old_part, self.tree_count):
                    continue
                part_rows, part_x = rows + (part >> 1) * half, x + (part & 1) * half
                if level - 1 > LEAF_LEVEL:
                    self.shade(new_part, old_part, level - 1, part_rows, part_x)
                elif self.by_state:
                    self.pick_states(new_part, part_rows, part_x)
                else:
                    self.shade_leaf(new_part, part_rows, part_x)

    cdef void pick_states(self, const Region* leaves, uint64_t* rows, int x) noexcept:
        cdef Id ids[MAX_PLANES]
        cdef uint64_t lanes
        cdef int i, row, dot, state, dots = LEAF_SIDE >> self.shift
        for i in range(self.tree_count):
            ids[i] = leaves[i].id
        for row in range(dots):
            lanes = 0
            for dot in range(dots):
                state = state_in_leaf(ids, self.tree_count, dot, row, self.shift)
                lanes |= LANES[state >> self.first_plane & 15] << dot
            self.put(rows + row, x, dots, lanes)

    cdef void shade_leaf(self, const Region* leaves, uint64_t* rows, int x) noexcept:
        cdef uint16_t merged[LEAF_SIDE]
        cdef const uint16_t* cells = leaf_rows(leaves[0].id)
        cdef const uint16_t* more
        cdef int i, row
        for i in range(1, self.tree_count):
            more = leaf_rows(leaves[i].id)
            for row in range(LEAF_SIDE):
                merged[row] = cells[row] | more[row]
            cells = merged

        # Spelled out, so that each shift is a constant and its loops unroll.
        if self.shift == 1:
            self.halve_leaf(cells, rows, x)
        elif self.shift == 2:
            for row in range(4):
                self.put(rows + row, x, 4, shade_row(cells + 4 * row, 2, self.lanes_by_count))
        else:
            for row in range(2):
                self.put(rows + row, x, 2, shade_row(cells + 8 * row, 3, self.lanes_by_count))

    cdef inline void halve_leaf(self, const uint16_t* cells, uint64_t* rows, int x) noexcept:
        """The zoom with the most dots to shade. A row of them is a whole byte in each plane."""
        cdef size_t plane_bytes = <size_t>self.planes.block_count * BLOCK_BYTES
        cdef uint8_t* first = <uint8_t*>rows + x // 8
        cdef const uint64_t* pairs = self.lanes_by_pair
        cdef uint64_t lanes[8]
        cdef unsigned top, bottom, even, odd
        cdef int row, plane
        for row in range(8):
            top, bottom = cells[2 * row], cells[2 * row + 1]
            even = (top & 0x0F0F) | (bottom << 4 & 0xF0F0)
            odd = (top >> 4 & 0x0F0F) | (bottom & 0xF0F0)
            lanes[row] = (pairs[even & 0xFF] | pairs[odd & 0xFF] << 2
                          | pairs[even >> 8] << 4 | pairs[odd >> 8] << 6)
        for plane in range(self.depth):
            for row in range(8):
                first[plane * plane_bytes + 8 * row] = <uint8_t>(lanes[row] >> 16 * plane)

    cdef uint64_t dot_value(self, const Region* squares) noexcept:
        cdef int i, state, shade = 0
        cdef float share
        if self.by_state:
            state = state_in_dot(squares, self.tree_count, self.shift)
            return LANES[state >> self.first_plane & 15]
        for i in range(self.tree_count):
            if squares[i].id == EMPTY:
                continue
            if self.depth == 1:
                return 1
            share = density(squares[i].id, self.shift - squares[i].gap)
            if squares[i].gap:
                share = ldexpf(share, -2 * squares[i].gap)
            shade = max(shade, shade_of(share, self.shift))
        return LANES[shade_in(self.depth, shade)] if shade else 0

    cdef inline void put(self, uint64_t* row, int x, int width, uint64_t lanes) noexcept:
        """Replace `width` dots of a row, in each plane."""
        cdef size_t plane_words = <size_t>self.planes.block_count * BLOCK_SIDE
        cdef uint64_t dots = (1 << width) - 1
        cdef int _plane
        for _plane in range(self.depth):
            row[0] = (row[0] & ~(dots << x)) | (lanes & dots) << x
            row += plane_words
            lanes >>= 16
