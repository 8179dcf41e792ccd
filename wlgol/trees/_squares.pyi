"""Has a C interface only."""
