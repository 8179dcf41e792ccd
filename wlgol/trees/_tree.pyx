"""Tree: an immutable set of cells on the unbounded plane.

A Tree pins one square of the node store, centred on the origin and no larger than it must be. That
form is unique, so equality is a comparison of ids. This module translates between coordinates,
which are Python integers of any size, and the offsets within squares that `_squares` works on.

Whatever makes nodes runs under `writes`. The queries only read, so they never wait for an engine
that is at work on another thread, and work when the budget is spent.
"""

cimport cython
from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint16_t

from wlgol.store._store cimport (
    EMPTY, LEAF_LEVEL, LEAF_SIDE, MIN_ROOT_LEVEL, NE, NW, SE, SW, children, leaf_rows, make_leaf,
    make_node,
)
from wlgol.trees._builder cimport Builder
from wlgol.trees._squares cimport (
    DIAGONAL, DIFFERENCE, INTERSECTION, LEFT_RIGHT, SYMMETRIC_DIFFERENCE, TOP_BOTTOM, UNION,
    Mirror, Operation, combined, cropped, depth_holding, filled, mirrored, window, with_squares,
)

from wlgol.errors import LimitError
from wlgol.store._store import writes
from wlgol.trees import _bands
from wlgol.trees._builder import read_cells


@cython.final
cdef class Tree(Root):
    def __cinit__(self):
        self.level = MIN_ROOT_LEVEL

    @staticmethod
    def box(x, y, width, height):
        """A filled rectangle."""
        if width <= 0 or height <= 0:
            return Tree()
        cdef int level = level_holding((x, y, x + width - 1, y + height - 1))
        check_level(level)
        return _fill(level).crop(x, y, width, height)

    @staticmethod
    def from_cells(cells):
        """The Tree of (x, y) pairs of any size."""
        (_, near), *far = read_cells(cells).items()
        tree = Tree.from_builder(near)
        for corner, builder in far:
            tree |= Tree.from_builder(builder).translate(*corner)
        return tree

    @staticmethod
    def from_builder(Builder builder not None):
        tree = _join(builder)
        for x, y, length in builder.long_runs:
            tree |= Tree.box(x, y, length, 1)
        return tree

    def __eq__(self, other):
        return self.id == (<Tree>other).id if isinstance(other, Tree) else NotImplemented

    def __hash__(self):
        return self.id

    def __bool__(self):
        return self.id != EMPTY

    def __repr__(self):
        return f"<Tree of {self.population} cells in {self.bbox}>"

    def __or__(self, Tree other not None):
        return _combine(self, other, UNION)

    def __and__(self, Tree other not None):
        return _combine(self, other, INTERSECTION)

    def __xor__(self, Tree other not None):
        return _combine(self, other, SYMMETRIC_DIFFERENCE)

    def __sub__(self, Tree other not None):
        return _combine(self, other, DIFFERENCE)

    @property
    def bbox(self):
        """(left, top, width, height), or None. It costs a walk along the four edges, once."""
        if self.known_bbox is None and self.id != EMPTY:
            self.known_bbox = _bands.bounding_box(self)
        return self.known_bbox

    def contains(self, x, y):
        half = half_side(self.level)
        if not (-half <= x < half and -half <= y < half):
            return False
        x, y = x + half, y + half
        cdef Id square = self.id
        cdef int level
        for level in range(self.level - 1, LEAF_LEVEL - 1, -1):
            square = children(square)[2 * (y >> level & 1) + (x >> level & 1)]
        return bool(leaf_rows(square)[y % LEAF_SIDE] >> x % LEAF_SIDE & 1)

    def translate(self, dx, dy):
        return _translate(self, dx, dy) if self and (dx or dy) else self

    @writes
    def crop(self, x, y, width, height):
        half = half_side(self.level)
        left, right = max(x, -half) + half, min(x + width, half) + half - 1
        top, bottom = max(y, -half) + half, min(y + height, half) + half - 1
        if left > right or top > bottom:
            return Tree()
        return tree_of(cropped(self.id, self.level, left, top, right, bottom), self.level)

    def flip_x(self):
        """Maps x to -1 - x."""
        return _reflect(self, LEFT_RIGHT)

    def flip_y(self):
        """Maps y to -1 - y."""
        return _reflect(self, TOP_BOTTOM)

    def transpose(self):
        """Swaps x and y."""
        return _reflect(self, DIAGONAL)

    def cells(self):
        """Yields each (x, y), row by row."""
        return _bands.cells((self,))


# Roots

cdef object half_side(int level):
    return <object>1 << (level - 1)


cdef object level_holding(tuple coordinates):
    """The lowest level of a root that reaches all these coordinates."""
    reach = max([~value if value < 0 else value for value in map(PyNumber_Index, coordinates)])
    return max(MIN_ROOT_LEVEL, reach.bit_length() + 1)


cdef int check_level(level) except -1:
    if level > MAX_LEVEL:
        raise LimitError(f"a coordinate would pass the limit of 2^{MAX_LEVEL - 1}")
    return 0


cdef Tree tree_of(Id square, int level):
    cdef const Id* quarters
    while level < MIN_ROOT_LEVEL:
        square = surrounded(square, level)
        level += 1
    while level > MIN_ROOT_LEVEL and has_empty_border(square):
        quarters = children(square)
        square = make_node(
            children(quarters[NW])[SE], children(quarters[NE])[SW],
            children(quarters[SW])[NE], children(quarters[SE])[NW],
        )
        level -= 1
    check_level(level)
    cdef Tree tree = Tree.__new__(Tree)
    tree.pin(square, level)
    return tree


cdef Id grown(Tree tree, int level) except 0xFFFFFFFF:
    cdef Id square = tree.id
    cdef int reached
    for reached in range(tree.level, level):
        square = surrounded(square, reached)
    return square


cdef Tree grafted(Tree tree, Placed* squares, size_t count, int level):
    cdef int depth = depth_holding(squares, count, tree.level - level)
    return tree_of(with_squares(grown(tree, level + depth), depth, squares, count), level + depth)


cdef bint has_empty_border(Id node) noexcept:
    cdef int quarter, part
    for quarter in range(4):
        for part in range(4):
            if part != SE - quarter and children(children(node)[quarter])[part] != EMPTY:
                return False
    return True


cdef Id surrounded(Id square, int level) except 0xFFFFFFFF:
    """The square of the next level up that has this one at its centre."""
    if level == LEAF_LEVEL:
        return surrounded_leaf(leaf_rows(square))
    cdef const Id* quarters = children(square)
    return make_node(
        make_node(EMPTY, EMPTY, EMPTY, quarters[NW]), make_node(EMPTY, EMPTY, quarters[NE], EMPTY),
        make_node(EMPTY, quarters[SW], EMPTY, EMPTY), make_node(quarters[SE], EMPTY, EMPTY, EMPTY),
    )


cdef Id surrounded_leaf(const uint16_t* rows) except 0xFFFFFFFF:
    cdef uint16_t west[2 * LEAF_SIDE]
    cdef uint16_t east[2 * LEAF_SIDE]
    cdef uint16_t row
    cdef int y, half = LEAF_SIDE // 2
    for y in range(2 * LEAF_SIDE):
        row = rows[y - half] if half <= y < half + LEAF_SIDE else 0
        west[y], east[y] = row << half, row >> half
    return make_node(
        make_leaf(west), make_leaf(east), make_leaf(&west[LEAF_SIDE]), make_leaf(&east[LEAF_SIDE])
    )


# Writers

@writes
def _join(Builder builder):
    cdef int level
    cdef Id square = builder.join(&level)
    return tree_of(square, level)


@writes
def _combine(Tree first, Tree second, Operation operation):
    cdef int level = max(first.level, second.level)
    return tree_of(combined(grown(first, level), grown(second, level), level, operation), level)


@writes
def _reflect(Tree tree, Mirror mirror):
    return tree_of(mirrored(tree.id, tree.level, mirror), tree.level)


@writes
def _fill(int level):
    return tree_of(filled(level), level)


@writes
def _translate(Tree tree, dx, dy):
    """Cuts the result from a root twice as wide, as a window moved the opposite way."""
    reach = level_holding((dx, dy, -dx, -dy))
    check_level(reach - 1)  # a longer move would carry any cell past the limit
    cdef int level = max(tree.level, reach) + 1
    half = half_side(level)
    return tree_of(window(grown(tree, level + 1), level + 1, half - dx, half - dy), level)
