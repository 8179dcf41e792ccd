from wlgol.store._store cimport Root

# (left, top, width, height) of a square that is centred on the origin and is not empty.
cdef tuple bounding_box(Root root)
