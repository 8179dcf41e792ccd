# This module has only a C interface: see its .pxd file.
