"""Compiles every .pyx under wlgol/. WLGOL_CHECKED=1 adds bounds checks and sanitisers."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("WLGOL_CHECKED") == "1"
SOURCES = Path(os.environ.get("WLGOL_SOURCES", "wlgol"))  # the benchmarks build their baseline too
SANITISERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

# Python builds extensions with -fwrapv, which blocks loop optimisations and hides overflows.
COMPILE_FLAGS = ["-fno-wrapv", "-Wno-psabi"]
COMPILE_FLAGS += ["-O1", "-g", *SANITISERS] if CHECKED else ["-O3", "-g0"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "autotestdict": False,
}


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        include_dirs=["wlgol"],
        depends=[str(header) for header in sorted(Path("wlgol/kernels").glob("*.h"))],
        extra_compile_args=COMPILE_FLAGS,
        extra_link_args=SANITISERS if CHECKED else [],
    )


setup(
    ext_modules=cythonize(
        [extension(source) for source in sorted(SOURCES.rglob("*.pyx"))],
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives=DIRECTIVES,
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
