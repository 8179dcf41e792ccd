"""Random cells from a seed. Users keep seeds, so nothing here may change what one gives.

Each leaf is four words, and each word is a hash of the seed and its place. So the tree is built in
any order with no scratch space, in integers alone, and a soup is the middle of any larger one.

A density is a binary fraction, 0.b1 b2 ... b32. Starting from its last 1, each digit folds in a
fresh word of fair bits: OR takes a share p to (1 + p) / 2, and AND takes it to p / 2.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from wlgol.trees._tree cimport tree_of
from wlgol.store._store cimport EMPTY, LEAF_LEVEL, LEAF_SIDE, Id, make_leaf, make_node

from wlgol.store._store import writes

cdef enum:
    DIGITS = 32
    ROWS_PER_WORD = 4

cdef uint64_t GOLDEN = 0x9E3779B97F4A7C15ULL


cdef struct Soup:
    uint64_t seed
    uint32_t density  # in units of 2^-32; not 0
    int last_digit  # the lowest set bit of that
    int64_t left, top, right, bottom  # right and bottom are just outside


cdef inline uint64_t mixed(uint64_t value) noexcept nogil:
    """One step of SplitMix64."""
    value += GOLDEN
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ value >> 27) * 0x94D049BB133111EBULL
    return value ^ value >> 31


cdef uint64_t random_word(const Soup* soup, int64_t x, int64_t y) noexcept nogil:
    cdef uint64_t key = mixed(mixed(mixed(soup.seed) ^ <uint64_t>x) ^ <uint64_t>y)
    cdef uint64_t fair, word = 0
    cdef int digit
    for digit in range(soup.last_digit, DIGITS):
        fair = mixed(key + digit * GOLDEN)
        word = word | fair if soup.density >> digit & 1 else word & fair
    return word


cdef Id square(const Soup* soup, int64_t x, int64_t y, int level) except 0xFFFFFFFF nogil:
    cdef int64_t half = 1LL << (level - 1)
    cdef uint16_t rows[LEAF_SIDE]
    cdef uint64_t word = 0
    cdef int row
    if x >= soup.right or y >= soup.bottom or x + 2 * half <= soup.left or y + 2 * half <= soup.top:
        return EMPTY
    if level > LEAF_LEVEL:
        return make_node(
            square(soup, x, y, level - 1),
            square(soup, x + half, y, level - 1),
            square(soup, x, y + half, level - 1),
            square(soup, x + half, y + half, level - 1),
        )
    for row in range(LEAF_SIDE):
        word = word >> LEAF_SIDE if row % ROWS_PER_WORD else random_word(soup, x, y + row)
        rows[row] = <uint16_t>word
    return make_leaf(rows)


@writes
def random_leaves(left, top, width, height, density, seed):
    """Every leaf that meets a box around the origin. The density counts in units of 2^-32."""
    last_digit = (density & -density).bit_length() - 1
    cdef Soup soup = Soup(seed, density, last_digit, left, top, left + width, top + height)
    cdef int level = max(width, height, 2 * LEAF_SIDE).bit_length() + 1
    cdef int64_t corner = -(1LL << (level - 1))
    cdef Id root
    with nogil:
        root = square(&soup, corner, corner, level)
    return tree_of(root, level)
