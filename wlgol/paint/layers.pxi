# The layers or the readouts of a scene: where they lie, and how they differ from another frame's.
#
# A list is immutable, and is made only when the scene brings a new tuple, so two frames with the
# same bars compare in one step. Otherwise the items that both lists have, in the same order, are
# paired off. Each of the rest has changed its own box, and a readout that stayed where it was has
# changed only the glyphs that differ.
#
# Each repainted cell must find the items over it, perhaps among hundreds of labels. So the buffer
# is cut into bands across and bands down, and each band has a bit for every item that reaches it.

cdef enum:
    BAND_SHIFT = 5  # a band is 32 pixels wide
    BANDS = 64  # each way; further bands share their bits with these
    MOST_UNINDEXED = 8  # so few items are quicker to try in turn

# The references are borrowed from the tuple that the list holds.
cdef struct LayerRef:
    Rect box
    PyObject* source  # a Sprite, or the Glyphs of a readout
    PyObject* text  # NULL for a layer
    bint opaque

ctypedef void (*Report)(void* context, Rect changed) noexcept


cdef int read_item(tuple entry, LayerRef* item) except -1:
    cdef Sprite sprite
    cdef Glyphs glyphs
    cdef str text
    if len(entry) == 3:
        sprite = <Sprite?>entry[2]
        item.box = rect_at(entry[0], entry[1], sprite.width, sprite.height)
        item.source, item.opaque = <PyObject*>sprite, sprite.opaque
    else:
        text, glyphs = <str?>entry[2], <Glyphs?>entry[3]
        item.box = rect_at(entry[0], entry[1], glyphs.width * len(text), glyphs.height)
        item.source, item.opaque = <PyObject*>glyphs, glyphs.sheet.opaque
        item.text = <PyObject*>text
    return 0


cdef LayerList layer_list(tuple entries):
    cdef LayerList layers = LayerList.__new__(LayerList)
    layers.entries = entries
    layers.items = <LayerRef*>allocate(len(entries), sizeof(LayerRef))
    for entry in entries:
        if not isinstance(entry, tuple) or len(entry) not in (3, 4):
            raise TypeError(f"{entry!r} is neither a layer nor a readout")
        read_item(<tuple>entry, &layers.items[layers.count])
        layers.count += 1
    if layers.count > MOST_UNINDEXED:
        layers.index()
    return layers


cdef inline int band_count(int start, int end) noexcept:
    return min(((end - 1) >> BAND_SHIFT) - (start >> BAND_SHIFT) + 1, BANDS)


cdef inline int band_at(int start, int further) noexcept:
    return ((start >> BAND_SHIFT) + further) & (BANDS - 1)


cdef inline bint in_same_place(const LayerRef* a, const LayerRef* b) noexcept:
    return a.source == b.source and a.box.left == b.box.left and a.box.top == b.box.top


cdef void compare_text(
    const LayerRef* new, const LayerRef* old, Report report, void* context
) noexcept:
    """Report each run of glyphs that differs."""
    cdef str text = <str>new.text, old_text = <str>old.text
    cdef int shared = min(len(text), len(old_text)), end = max(len(text), len(old_text))
    cdef int width = (<Glyphs>new.source).width
    cdef Rect run = new.box
    cdef int i = 0
    while i < end:
        run.left = new.box.left + i * width
        while i < end and (i >= shared or <Py_UCS4>text[i] != <Py_UCS4>old_text[i]):
            i += 1
        run.right = new.box.left + i * width
        if not is_empty(run):
            report(context, run)
        i += 1


@cython.final
cdef class LayerList:
    cdef tuple entries  # of `scene.Layer` or `scene.Readout`, bottom first
    cdef LayerRef* items
    cdef int count
    # For each band, a bit for each item, in `words` words. The bands of x come before those of y.
    cdef uint64_t* bands
    cdef int words

    def __dealloc__(self):
        PyMem_Free(self.items)
        PyMem_Free(self.bands)

    cdef int index(self) except -1:
        self.words = (self.count + 63) // 64
        self.bands = <uint64_t*>allocate(2 * BANDS * self.words, sizeof(uint64_t))
        cdef Rect box
        cdef uint64_t* word
        cdef int i, j
        for i in range(self.count):
            box, word = self.items[i].box, self.bands + i // 64
            for j in range(band_count(box.left, box.right)):
                word[band_at(box.left, j) * self.words] |= 1ULL << i % 64
            for j in range(band_count(box.top, box.bottom)):
                word[(BANDS + band_at(box.top, j)) * self.words] |= 1ULL << i % 64
        return 0

    cdef uint64_t near(self, Rect rect, int word) noexcept:
        """Which of 64 items may touch a rectangle."""
        if not self.bands:
            return bits_between(0, self.count)
        cdef uint64_t across = 0, down = 0
        cdef int j
        for j in range(band_count(rect.left, rect.right)):
            across |= self.bands[band_at(rect.left, j) * self.words + word]
        for j in range(band_count(rect.top, rect.bottom)):
            down |= self.bands[(BANDS + band_at(rect.top, j)) * self.words + word]
        return across & down

    cdef int top_opaque(self, Rect rect) noexcept:
        """The topmost item that hides all that lies under it in a rectangle, or -1."""
        cdef int i
        for i in reversed(range(self.count)):
            if self.items[i].opaque and encloses(self.items[i].box, rect):
                return i
        return -1

    cdef bint touches(self, Rect rect) noexcept:
        cdef int i
        for i in range(self.count):
            if not is_empty(overlap(self.items[i].box, rect)):
                return True
        return False

    cdef void draw(self, Raster raster, Rect clip, int first) noexcept:
        cdef LayerRef* item
        cdef uint64_t near
        cdef int x, y, word
        for word in range(first // 64, (self.count + 63) // 64):
            near = self.near(clip, word) & bits_between(first - 64 * word, 64)
            while near:
                item = self.items + 64 * word + lowest_bit(near)
                near &= near - 1
                if is_empty(overlap(item.box, clip)):
                    continue
                x, y = item.box.left, item.box.top
                if item.text:
                    (<Glyphs>item.source).draw(raster, <str>item.text, x, y, clip)
                else:
                    (<Sprite>item.source).draw(raster, x, y, clip)

    cdef void compare(self, LayerList old, Report report, void* context) noexcept:
        if old is self:
            return
        cdef int match, unpaired = 0
        cdef LayerRef* item
        cdef LayerRef* gone
        for item in self.items[:self.count]:
            match = unpaired
            while match < old.count and not in_same_place(item, &old.items[match]):
                match += 1
            if match == old.count:
                report(context, item.box)
                continue
            for gone in old.items[unpaired:match]:
                report(context, gone.box)
            if item.text != old.items[match].text:
                compare_text(item, &old.items[match], report, context)
            unpaired = match + 1
        for gone in old.items[unpaired:old.count]:
            report(context, gone.box)
