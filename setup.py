"""Compiles every .pyx under wlgol/, on all cores. In place, it compiles only what has changed.

WLGOL_CHECKED=address or WLGOL_CHECKED=thread adds bounds checks and that sanitiser.
"""

import os
import re
from functools import cache
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CHECKED = os.environ.get("WLGOL_CHECKED")
SOURCES = os.environ.get("WLGOL_SOURCES", "wlgol").split()  # the folders to compile
CORES = len(os.sched_getaffinity(0))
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
    "binding": False,  # Cython's own function type would add 2,000 lines of C to each module
}


@cache
def named_in(path: Path) -> list[Path]:
    """The project's files that one file cimports or includes."""
    text = path.read_text()
    modules = re.findall(r"^from (wlgol\S*) cimport", text, re.MULTILINE)
    files = [path.with_suffix(".pxd"), *(Path(name.replace(".", "/") + ".pxd") for name in modules)]
    for name in re.findall(r'(?:include|extern from) "(.+?)"', text):
        files += path.parent / name, Path("wlgol", name)
    return [file for file in files if file.exists()]


def dependencies(source: Path) -> list[Path]:
    """Cython does not look into C headers, so the files that a module needs are found here."""
    found = [source]
    for path in found:  # the list grows as it is walked
        found += [file for file in dict.fromkeys(named_in(path)) if file not in found]
    return found


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        include_dirs=["wlgol"],
        depends=["setup.py", *map(str, dependencies(source))],
        extra_compile_args=COMPILE_FLAGS,
        extra_link_args=SANITISERS if CHECKED else [],
    )


class Build(build_ext):
    """Runs Cython here rather than on import, since pip imports this file three times."""

    def run(self) -> None:
        from Cython.Build import cythonize

        if self.inplace:
            self.extensions = list(filter(self.is_stale, self.extensions))
        translated = cythonize(
            self.extensions,
            build_dir="build/checked" if CHECKED else "build/cython",
            compiler_directives=DIRECTIVES,
            nthreads=CORES if len(self.extensions) > 1 else 0,
        )
        for module, in_c in zip(self.extensions, translated, strict=True):
            module.sources = in_c.sources
        # The largest start first, so that no core is left idle at the end.
        self.extensions.sort(key=lambda module: -os.path.getsize(module.sources[0]))
        self.parallel = CORES
        super().run()

    def is_stale(self, module: Extension) -> bool:
        built = Path(self.get_ext_filename(module.name))
        newest = max(map(os.path.getmtime, module.depends))
        return not built.exists() or built.stat().st_mtime < newest


if __name__ == "__main__":
    sources = [source for folder in SOURCES for source in sorted(Path(folder).rglob("*.pyx"))]
    setup(ext_modules=list(map(extension, sources)), cmdclass={"build_ext": Build})
