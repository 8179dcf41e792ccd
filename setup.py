"""Compiles every .pyx under wlgol/.

WLGOL_CHECKED=address or WLGOL_CHECKED=thread adds bounds checks and that sanitiser.
"""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("WLGOL_CHECKED")
SOURCES = os.environ.get("WLGOL_SOURCES", "wlgol").split()  # the folders to compile
SANITISERS = [
    "-fsanitize=thread" if CHECKED == "thread" else "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
]

# Python builds extensions with -fwrapv, which blocks loop optimisations and hides overflows.
COMPILE_FLAGS = ["-fno-wrapv", "-Wno-psabi"]
COMPILE_FLAGS += ["-O1", "-g", *SANITISERS] if CHECKED else ["-O3", "-g0"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": bool(CHECKED),
    "initializedcheck": bool(CHECKED),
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
        [extension(source) for folder in SOURCES for source in sorted(Path(folder).rglob("*.pyx"))],
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives=DIRECTIVES,
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
