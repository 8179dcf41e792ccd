# Pictures that are drawn once and then only copied: sprites, and sheets of glyphs.
#
# Pillow draws the bars, icons and text, which is slow. What it drew is kept here in the buffer's
# own pixel format, so showing any part of it again is a copy, or a blend where it is translucent.


cdef inline uint32_t mix_lanes(uint32_t over, uint32_t under, uint32_t alpha) noexcept nogil:
    """Blend bytes 0 and 2 at once, dividing by 255 with exact rounding."""
    cdef uint32_t lanes = 0x00FF00FF
    cdef uint32_t total = (over & lanes) * alpha + (under & lanes) * (255 - alpha) + 0x00800080U
    return ((total + ((total >> 8) & lanes)) >> 8) & lanes


cdef inline Pixel blended(Pixel over, Pixel under, uint32_t alpha) noexcept nogil:
    cdef uint32_t green = mix_lanes(over >> 8, under >> 8, alpha) << 8
    return 0xFF000000U | mix_lanes(over, under, alpha) | green


cdef extern from "kernels/pixels.h" nogil:
    void blend_row(Pixel* row, const Pixel* over, int count)
    void __builtin_prefetch(const void* address)


@cython.final
cdef class Sprite:
    """An immutable picture, from straight RGBA bytes as Pillow gives them."""

    cdef readonly int width, height
    cdef Pixel* pixels  # straight alpha, row by row
    cdef bint opaque

    def __cinit__(self, int width, int height, bytes rgba not None):
        cdef Py_ssize_t i, count = <Py_ssize_t>width * height
        if width < 0 or height < 0 or len(rgba) != 4 * count:
            raise ValueError(f"{len(rgba)} bytes are not {width}x{height} RGBA pixels")
        self.pixels = <Pixel*>PyMem_Calloc(count, sizeof(Pixel))
        if not self.pixels:
            raise MemoryError
        self.width, self.height = width, height

        cdef const uint8_t* source = rgba
        cdef Pixel* pixels = self.pixels
        cdef Pixel pixel, common = 0xFF000000U
        for i in range(count):
            memcpy(&pixel, source + 4 * i, 4)
            pixels[i] = (pixel & 0xFF00FF00U) | (pixel & 0xFFU) << 16 | (pixel >> 16 & 0xFFU)
            common &= pixel
        self.opaque = common == 0xFF000000U

    def __dealloc__(self):
        PyMem_Free(self.pixels)

    cdef void draw(self, Raster raster, int x, int y, Rect clip) noexcept:
        """Draw the part inside `clip`, with the top-left corner at (x, y)."""
        clip = overlap(clip, rect_at(x, y, self.width, self.height))
        if is_empty(clip):
            return
        cdef Raster own = Raster(self.pixels, self.width)
        cdef int row, count = clip.right - clip.left
        cdef const Pixel* source
        for row in range(clip.top, clip.bottom):  # the caches are cold, so fetch all rows at once
            __builtin_prefetch(pixel_at(own, clip.left - x, row - y))
        for row in range(clip.top, clip.bottom):
            source = pixel_at(own, clip.left - x, row - y)
            if self.opaque:
                memcpy(pixel_at(raster, clip.left, row), source, count * sizeof(Pixel))
            else:
                blend_row(pixel_at(raster, clip.left, row), source, count)


@cython.final
cdef class Glyphs:
    """Glyphs of one width, side by side on a sheet. The first stands in for any that is missing.

    A glyph need not be a letter: with a thin column for each height, a string is a chart.
    """

    cdef readonly int width, height  # of one glyph
    cdef Sprite sheet
    cdef uint32_t* places  # by code point: which glyph of the sheet
    cdef uint32_t place_count

    def __cinit__(self, str characters not None, Sprite sheet not None):
        if not characters or not sheet.width or sheet.width % len(characters):
            raise ValueError(f"{sheet.width} pixels do not divide into {len(characters)} glyphs")
        self.sheet = sheet
        self.width, self.height = sheet.width // len(characters), sheet.height
        self.place_count = ord(max(characters)) + 1
        self.places = <uint32_t*>PyMem_Calloc(self.place_count, sizeof(uint32_t))
        if not self.places:
            raise MemoryError
        for place, character in enumerate(characters):
            self.places[ord(character)] = place

    def __dealloc__(self):
        PyMem_Free(self.places)

    cdef void draw(self, Raster raster, str text, int x, int y, Rect clip) noexcept:
        """Draw the part of the text inside `clip`, with its top-left corner at (x, y)."""
        cdef int i, left, place
        cdef int first = max(0, (clip.left - x) // self.width)
        cdef int end = min(len(text), (clip.right - x + self.width - 1) // self.width)
        cdef uint32_t code
        for i in range(first, end):
            code = <Py_UCS4>text[i]
            place = self.places[code] if code < self.place_count else 0
            left = x + i * self.width
            self.sheet.draw(
                raster, left - place * self.width, y,
                overlap(clip, rect_at(left, y, self.width, self.height)),
            )
