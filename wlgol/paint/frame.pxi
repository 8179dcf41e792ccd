# Brings a buffer up to a scene, and reports the damage.
#
# Each buffer has a snapshot of what it holds: dots, layers and readouts. What is repainted is the
# difference from that snapshot, so a buffer that missed some frames catches up by the ordinary
# route. What is damaged is the difference from the snapshot of the buffer painted last, which is
# what the compositor shows. With one buffer they are the same, and it is found once.
#
# Whatever part of the canvas is repainted, the layers over that part are then drawn again. So every
# write leaves finished pixels, and the order in which changes are handled does not matter.


cdef enum:
    # Each redraws every layer that overlaps it, so a heap of moving labels would cost its square.
    MAX_SEPARATE_REDRAWS = 64


cdef extern from "kernels/pixels.h" nogil:
    void finish_streaming()


@cython.final
cdef class BufferSnapshot:
    # New whenever the canvas changes, so it says if the dots are comparable.
    cdef ScanlinePainter scanlines
    cdef Rect buffer, canvas
    cdef DotPlanes dots
    cdef LayerList layers, readouts


@cython.final
cdef class Target:
    """A buffer of XRGB8888 pixels, with no padding, and the snapshot of what it holds."""

    cdef Py_buffer memory
    cdef readonly int width, height
    cdef BufferSnapshot snapshot

    def __cinit__(self, pixels, int width, int height):
        PyObject_GetBuffer(pixels, &self.memory, PyBUF_WRITABLE)
        if width < 0 or height < 0 or self.memory.len < <Py_ssize_t>width * height * 4:
            raise ValueError(f"{self.memory.len} bytes cannot hold {width}x{height} pixels")
        self.width, self.height = width, height
        self.snapshot = BufferSnapshot()

    def __dealloc__(self):
        PyBuffer_Release(&self.memory)


cdef inline bint differ(a, b) except -1:
    return a is not b and a != b


cdef inline bint same_rect(Rect a, Rect b) noexcept:
    return encloses(a, b) and encloses(b, a)


cdef inline bint same_shape(DotPlanes a, DotPlanes b) noexcept:
    return a.columns == b.columns and a.rows == b.rows and a.depth == b.depth


cdef void note_damage(void* renderer, Rect changed) noexcept:
    add_damage(&(<Renderer>renderer).layer_damage, overlap(changed, (<Renderer>renderer).buffer))


cdef void redraw(void* renderer, Rect changed) noexcept:
    (<Renderer>renderer).redraw_changed(changed)


cdef void cover(void* renderer, Rect painted) noexcept:
    (<Renderer>renderer).layers.draw((<Renderer>renderer).raster, painted, 0)
    (<Renderer>renderer).readouts.draw((<Renderer>renderer).raster, painted, 0)


cdef class Renderer:
    """The compiled part of `view.painter.Painter`, which supplies `lay_out`."""

    cdef readonly Py_ssize_t cells_repainted

    # The prepared scene.
    cdef object size, canvas
    cdef Rect buffer
    cdef View view
    cdef ScanlinePainter scanlines
    cdef LayerList layers, readouts
    cdef bint covered  # whether any layer lies over the canvas

    cdef BufferSnapshot shown  # of the buffer painted last
    cdef Changes changes
    cdef BufferSnapshot compared  # what `changes` is against, if it is up to date
    # Kept apart, so that no box spans from the cells to a bar.
    cdef Damage cell_damage, layer_damage

    # While painting.
    cdef Raster raster
    cdef Rect finished  # this part has been redrawn whole
    cdef int redraws
    cdef Damage postponed  # the changes of layers past MAX_SEPARATE_REDRAWS

    def __cinit__(self):
        self.layers = self.readouts = layer_list(())
        self.shown = BufferSnapshot()

    def prepare(self, scene):
        """Sample a scene, and say whether it differs from what was painted last."""
        # Named through the class, or each would first be looked for in the Python subclass.
        Renderer.sample(self, scene)
        Renderer.diff(self)
        return Renderer.find_damage(self)

    cpdef sample(self, scene):
        if not isinstance(scene, tuple) or len(<tuple>scene) != 6:
            raise TypeError(f"{scene!r} is not a scene")
        size, canvas, planes, overlays, layers, readouts = <tuple>scene
        self.compared = None
        cdef bint rearranged = layers is not self.layers.entries
        if rearranged:
            self.layers = layer_list(layers)
        if readouts is not self.readouts.entries:
            self.readouts = layer_list(readouts)
        if differ(canvas, self.canvas) or differ(size, self.size):
            self.set_canvas(size, canvas)
            rearranged = True
        if rearranged:
            self.covered = self.layers.touches(self.view.box)
        self.canvas, self.size = canvas, size
        self.view.sample(planes, overlays)

    cdef int set_canvas(self, size, canvas) except -1:
        self.size = self.scanlines = None  # until the new canvas has proved sound
        view, palette = self.lay_out(canvas)
        if view is not self.view:
            self.view, self.changes = view, Changes(view)
        self.buffer = rect_at(0, 0, size[0], size[1])
        if not (is_empty(self.view.box) or encloses(self.buffer, self.view.box)):
            raise ValueError(f"the canvas {canvas.box} is not inside a buffer of {size}")
        self.scanlines = ScanlinePainter(self.view, <Palette?>palette)
        return 0

    cpdef diff(self):
        if self.scanlines is not None and self.shown.scanlines is self.scanlines:
            self.changes.find(self.shown.dots)
            self.compared = self.shown

    cpdef bint find_damage(self) noexcept:
        self.cell_damage.count = self.layer_damage.count = 0
        if not self.same_frame(self.shown):
            add_damage(&self.layer_damage, self.buffer)
            return True
        if self.compared is self.shown:
            self.changes.outline(&self.cell_damage)
        else:
            add_damage(&self.cell_damage, self.view.box)
        self.layers.compare(self.shown.layers, note_damage, <void*>self)
        self.readouts.compare(self.shown.readouts, note_damage, <void*>self)
        reduce_damage(&self.layer_damage, MAX_BOXES // 2 if self.cell_damage.count else MAX_BOXES)
        reduce_damage(&self.cell_damage, MAX_BOXES - self.layer_damage.count)
        return self.cell_damage.count + self.layer_damage.count > 0

    cdef bint same_frame(self, BufferSnapshot snapshot) noexcept:
        """Whether a snapshot has this size of buffer, with the canvas in the same place."""
        return (snapshot.scanlines is not None and same_rect(snapshot.buffer, self.buffer)
                and same_rect(snapshot.canvas, self.view.box))

    def paint(self, Target target not None):
        """Bring a target up to the prepared scene. Returns the damage since the last paint."""
        cdef Rect buffer = Rect(0, 0, target.width, target.height)
        if self.scanlines is None or not same_rect(self.buffer, buffer):
            raise ValueError(f"no scene of {target.width}x{target.height} is prepared")
        cdef BufferSnapshot held = target.snapshot
        cdef int i
        self.raster = Raster(<Pixel*>target.memory.buf, target.width)
        if not self.same_frame(held):
            self.redraw(self.buffer)
            self.record_all(held)
        else:
            self.finished, self.redraws, self.postponed.count = Rect(0, 0, 0, 0), 0, 0
            self.update_canvas(held)
            self.layers.compare(held.layers, redraw, <void*>self)
            self.readouts.compare(held.readouts, redraw, <void*>self)
            for i in range(self.postponed.count):
                self.redraw(self.postponed.boxes[i])
        finish_streaming()
        held.layers, held.readouts = self.layers, self.readouts
        self.shown, self.compared = held, None

        boxes = []
        list_damage(&self.cell_damage, boxes)
        list_damage(&self.layer_damage, boxes)
        self.cell_damage.count = self.layer_damage.count = 0
        return boxes

    cdef int update_canvas(self, BufferSnapshot held) except -1:
        if held.scanlines is not self.scanlines:
            self.redraw(self.view.box)
            self.finished = self.view.box
            return self.record_all(held)
        if self.compared is not held:
            self.changes.find(held.dots)
        self.cells_repainted += self.changes.repaint(
            self.scanlines, self.raster, cover if self.covered else <DrawLayers>NULL, <void*>self
        )
        self.changes.record(held.dots)
        return 0

    cdef void redraw_changed(self, Rect rect) noexcept:
        if encloses(self.finished, rect):
            return
        self.redraws += 1
        if self.redraws <= MAX_SEPARATE_REDRAWS:
            self.redraw(rect)
        else:
            add_damage(&self.postponed, rect)

    cdef void redraw(self, Rect rect) noexcept:
        """Paint all of a rectangle, starting from the topmost thing that fills it."""
        rect = overlap(rect, self.buffer)
        cdef int readout = self.readouts.top_opaque(rect), layer
        cdef Rect cells = overlap(rect, self.view.box)
        if readout < 0:
            layer = self.layers.top_opaque(rect)
            if layer < 0 and not is_empty(cells):
                self.scanlines.fill_area(self.raster, cells)
                self.cells_repainted += area(dots_of(self.view, cells))
            self.layers.draw(self.raster, rect, max(layer, 0))
        self.readouts.draw(self.raster, rect, max(readout, 0))

    cdef int record_all(self, BufferSnapshot held) except -1:
        cdef DotPlanes planes = self.view.planes
        cdef int block
        if held.dots is None or not same_shape(held.dots, planes):
            held.dots = DotPlanes(planes.columns, planes.rows, planes.depth)
        for block in range(planes.block_count):
            held.dots.copy_block(planes, block)
        held.dots.clock = planes.clock
        held.scanlines, held.buffer, held.canvas = self.scanlines, self.buffer, self.view.box
        return 0
