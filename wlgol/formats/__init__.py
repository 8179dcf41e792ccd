"""Pattern files: one module for each format, detection, and the library."""
