"""HashLife for any number of states: what all rules share.

A pattern is a tree for each bit of its states, but HashLife needs one id for each square of cells.
So the planes are *zipped* into one tree on the way in, and unzipped on the way out:

    a bundle of squares          ->          a square of bundles

      bit 0     bit 1                          (a, e)  (b, f)
       a b       e f                           (c, g)  (d, h)
       c d       g h

A *bundle* is a node whose children are one square of each plane or, with more than four planes,
two such nodes. What becomes of a bundle of leaves is up to the subclass, as is the base case of
the recursion. A zipped square is not as deep as its level says, so it must never reach a Tree.

Both directions are memoised until the next collection, so a step pays only for what it changed.
"""

from wlgol.hashlife._recursion cimport advance_square
from wlgol.store._budget cimport affordable
from wlgol.store._buffers cimport MISSING
from wlgol.store._store cimport LEAF_LEVEL, NE, NW, SE, SW, arena, make_node
from wlgol.trees._tree cimport Tree, grown, tree_of

from wlgol.hashlife._recursion import OutOfTime
from wlgol.store._store import writes

cdef enum:
    ZIPPED, UNZIPPED  # what a memo's entry gives

cdef enum:
    SQUARES_PER_MEMO_ENTRY = 32  # of the budget; a larger memo would crowd out the step


cdef class MultiStateHashLife:
    def __init__(self, key, int states, threads):
        self.key, self.plane_count = key, (<object>states - 1).bit_length()
        self.threads = min(threads, 1 << 16)
        self.zipped = Root()

    def advance(self, tuple planes, generation, count, double deadline):
        """The cells `count` generations on, or None if `time.monotonic()` passes the deadline."""
        # The result must hold the pattern, grown by `count` cells on every side.
        level = max(max([tree.level for tree in planes]) - 1, (count - 1).bit_length()) + 3
        # Each stage is a writer of its own, so that running out of memory repeats only that one.
        self._zip_planes(planes, level)
        try:
            self._step(count, deadline)
        except OutOfTime:
            return None
        return self._unzip_planes()

    @writes
    def _zip_planes(self, tuple planes, int level):
        cdef Id[MAX_PLANES] squares = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef Id square
        for plane in range(self.plane_count):
            squares[plane] = grown(<Tree?>planes[plane], level)
        self.refresh_memo()
        with nogil:
            square = self.zip(self.bundle(squares), level)
        self.zipped.pin(square, level)

    @writes
    def _step(self, count, double deadline):
        cdef int level = self.zipped.level
        if self.memo.count > affordable() // SQUARES_PER_MEMO_ENTRY:
            self.memo = Memo()
        centre = advance_square(
            &self.base, self.key, self.zipped.id, level, count, deadline, self.threads
        )
        self.zipped.pin(centre, level - 1)

    @writes
    def _unzip_planes(self):
        cdef int count = self.plane_count, level = self.zipped.level
        cdef Id bundle
        self.refresh_memo()
        with nogil:
            bundle = self.unzip(self.zipped.id, level)
        return tuple([tree_of(plane_of(bundle, plane, count), level) for plane in range(count)])

    cdef int refresh_memo(self) except -1:
        if self.memo is None or self.collections != arena.collections:
            self.memo = None  # so that its memory is free for the next
            self.memo, self.collections = Memo(), arena.collections
        return 0

    cdef int remember(self, Id bundle, Id square) except -1 nogil:
        self.memo.put(bundle, ZIPPED, square)
        return self.memo.put(square, UNZIPPED, bundle)

    cdef Id bundle(self, const Id* planes) except 0xFFFFFFFF nogil:
        cdef Id low = make_node(planes[0], planes[1], planes[2], planes[3])
        if self.plane_count <= PLANES_PER_NODE:
            return low
        return make_node(low, make_node(planes[4], planes[5], planes[6], planes[7]), EMPTY, EMPTY)

    cdef Id zip(self, Id bundle, int level) except 0xFFFFFFFF nogil:
        cdef Id[MAX_PLANES] planes = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef Id quarters[4]
        cdef int plane, quarter
        cdef Id square = self.memo.get(bundle, ZIPPED) if bundle else EMPTY
        if square != MISSING:
            return square
        if level == LEAF_LEVEL:
            square = self.zip_leaves(bundle)
        else:
            for quarter in range(4):
                for plane in range(self.plane_count):
                    planes[plane] = children(plane_of(bundle, plane, self.plane_count))[quarter]
                quarters[quarter] = self.zip(self.bundle(planes), level - 1)
            square = make_node(quarters[NW], quarters[NE], quarters[SW], quarters[SE])
        self.remember(bundle, square)
        return square

    cdef Id unzip(self, Id square, int level) except 0xFFFFFFFF nogil:
        cdef Id[MAX_PLANES] planes = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef Id quarters[4]
        cdef int plane, quarter, count = self.plane_count
        cdef Id bundle = self.memo.get(square, UNZIPPED) if square else EMPTY
        if bundle != MISSING:
            return bundle
        if level == LEAF_LEVEL:
            bundle = self.unzip_leaves(square)
        else:
            for quarter in range(4):
                quarters[quarter] = self.unzip(children(square)[quarter], level - 1)
            for plane in range(count):
                planes[plane] = make_node(
                    plane_of(quarters[NW], plane, count), plane_of(quarters[NE], plane, count),
                    plane_of(quarters[SW], plane, count), plane_of(quarters[SE], plane, count),
                )
            bundle = self.bundle(planes)
        self.remember(bundle, square)
        return bundle

    cdef Id zip_leaves(self, Id bundle) except 0xFFFFFFFF nogil:
        return bundle

    cdef Id unzip_leaves(self, Id square) except 0xFFFFFFFF nogil:
        return square
