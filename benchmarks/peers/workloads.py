"""What is run, and how far ahead of each peer wlgol is meant to be."""

import gzip
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

GOLLY_FOLDER = Path("/usr/share/golly/Patterns/HashLife")
LIDKA = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"


@dataclass(frozen=True)
class Workload:
    name: str
    group: str
    source: str  # a `random:` pattern, the body of an RLE, or a file of Golly's
    generations: int
    rule: str = "B3/S23"
    lifelib_rule: str | None = "b3s23"
    floors: tuple[float, float] | None = None  # against bgolly, and against lifelib
    tiles_only: bool = False  # what is compared with lifelib, in place of the default engine

    @property
    def engine(self) -> str:
        return "hashlife" if self.group in ("hashlife", "others") else "tiles"

    def write(self, folder: Path) -> Path:
        """Save the pattern in a form that all three programs read."""
        path = folder / f"{self.name}.rle"
        if self.source.startswith("random:"):
            convert = ["convert", self.source, path, "--rule", self.rule]
            subprocess.run([sys.executable, "-m", "wlgol", *convert], check=True)
        elif self.source.endswith("!"):
            path.write_text(f"x = 0, y = 0, rule = {self.rule}\n{self.source}\n")
        else:
            data = (GOLLY_FOLDER / self.source).read_bytes()
            path = folder / self.source.removesuffix(".gz")
            path.write_bytes(gzip.decompress(data) if self.source.endswith(".gz") else data)
        return path


def soup(side: int) -> str:
    return f"random:{side}x{side}:0.5:1"


def from_golly(
    group: str, file: str, exponent: int, lifelib_rule: str | None = "b3s23"
) -> Workload:
    return Workload(file.split(".")[0], group, file, 2**exponent, lifelib_rule=lifelib_rule)


WORKLOADS = [
    Workload("life-soup", "tiles", soup(2048), 1000, floors=(3, 1.3)),
    Workload("lidka", "tiles", LIDKA, 30_000, floors=(2, 1), tiles_only=True),
    Workload("highlife-soup", "tiles", soup(1024), 1000, "B36/S23", "b36s23", (2, 1)),
    Workload("isotropic-soup", "tiles", soup(1024), 1000, "B3/S2-i34q", "b3s2-i34q", (1.3, 5)),
    Workload("brians-brain-soup", "tiles", soup(1024), 256, "/2/3", "g3b2s", (15, 2)),
    Workload("star-wars-soup", "tiles", soup(1024), 256, "345/2/4", "g4b2s345", (15, 2)),
    from_golly("hashlife", "metapixel-galaxy.mc.gz", 20),
    from_golly("hashlife", "gotts-dots.mc", 30),
    from_golly("hashlife", "puzzle.mc", 20),
    from_golly("hashlife", "unlimited-novelty.mc", 16),
    from_golly("hashlife", "demonoid-c512-hashlife-friendly.mc.gz", 16),
    # The rest of Golly's folder, each for as long as takes bgolly about half a second.
    from_golly("others", "broken-lines.mc", 20),
    from_golly("others", "catacryst.mc", 23),
    from_golly("others", "hashlife-oddity1.mc", 13),
    from_golly("others", "hashlife-oddity2.mc", 12),
    from_golly("others", "hexadecimal.mc.gz", 13),
    from_golly("others", "jagged.mc", 20),
    from_golly("others", "jagged2.mc", 18),
    from_golly("others", "linear-propagator-p237228340.mc.gz", 21),
    from_golly("others", "loafer-gun-p8388608-linear.mc.gz", 16),
    from_golly("others", "logarithmic-width.mc", 24),
    from_golly("others", "metacatacryst.mc", 25),
    from_golly("others", "metapixel-p216-gun.mc.gz", 15),
    from_golly("others", "metapixel-parity64.mc.gz", 15),
    from_golly("others", "mosquito5.mc", 13),
    from_golly("others", "nick-gotts-1.mc", 17),
    from_golly("others", "nick-gotts-2.mc", 21),
    from_golly("others", "ruler.mc", 36),
    from_golly("others", "totalperiodic.mc", 19),
    from_golly("others", "triple-Snark-wick-extruder.rle.gz", 12),
    from_golly("others", "wedge-grow.mc", 24),
    from_golly("others", "wolfram22.mc", 256, lifelib_rule=None),
    Workload("large-soup", "threads", soup(4096), 1000),
    Workload("plane", "torus", soup(2048), 1000),
    Workload("torus", "torus", soup(2048), 1000, "B3/S23:T2048,2048"),
]

# Floors for the geometric mean of a group.
MEAN_FLOORS = {"hashlife": (4, 1.5), "others": (2, None)}
AUTO_CEILING = 1.5
TWO_THREADS_FLOOR = 1.5
TORUS_CEILING = 1.5
