"""What is run, and how far ahead of each peer wlgol is meant to be."""

import gzip
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

GOLLY = Path("/usr/share/golly")
LIDKA = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"
ENGINES = "tiles", "flat", "hashlife", "streamlife"
NOVA = "45678/2478/25"


@dataclass(frozen=True)
class Group:
    title: str
    mean_floor: float | None = None  # for the geometric mean of the leads over bgolly
    on_one_thread: bool = True  # whether the floors are for that, or for wlgol's defaults
    no_more_memory: bool = False  # than bgolly, on average


GROUPS = {
    "soups": Group("Soups and Lidka"),
    "hashlife": Group("Five HashLife patterns", 4, no_more_memory=True),
    "others": Group("The other patterns of Golly's HashLife folder", 4, on_one_thread=False),
    "giants": Group("Giants", 3, on_one_thread=False, no_more_memory=True),
    "tables": Group("Rule tables", 1.5, no_more_memory=True),
    "states": Group("Marks, and Generations on HashLife"),
    "larger": Group("Larger than Life"),
}


@dataclass(frozen=True)
class Workload:
    name: str
    group: str
    source: str  # a `random:` pattern, the body of an RLE, or a file
    generations: int
    rule: str | None = None  # in place of the source's own
    algorithm: str = "HashLife"  # bgolly's best for it
    lifelib_rule: str | None = None
    floor: float = 1  # the least speed-up over bgolly
    threads_floor: float | None = None  # for two threads against one
    bgolly_step: int | None = None  # if smaller steps suit it better than one

    def write(self, folder: Path, giants: Path | None) -> Path:
        """Save the pattern in a form that all three programs read."""
        path = folder / f"{self.name}.rle"
        if self.source.endswith("!"):
            path.write_text(f"x = 0, y = 0, rule = B3/S23\n{self.source}\n")
            return path
        home = giants if self.group == "giants" else GOLLY / "Patterns"
        source = self.source if self.source.startswith("random:") else home / self.source
        if self.rule:
            convert = ["convert", source, path, "--rule", self.rule]
            subprocess.run([sys.executable, "-m", "wlgol", *convert], check=True)
            return path
        data = source.read_bytes()
        path = folder / source.name.removesuffix(".gz")
        path.write_bytes(gzip.decompress(data) if source.suffix == ".gz" else data)
        return path


def soup(side: int) -> str:
    return f"random:{side}x{side}:0.5:1"


def life_like(name: str, side: int, rule: str, lifelib_rule: str, floor: float) -> Workload:
    return Workload(name, "soups", soup(side), 1000, rule, "QuickLife", lifelib_rule, floor)


def ageing(name: str, rule: str, lifelib_rule: str) -> Workload:
    arguments = rule, "Generations", lifelib_rule, 15
    return Workload(name, "soups", soup(1024), 256, *arguments, bgolly_step=16)


def from_golly(
    group: str, file: str, exponent: int, lifelib_rule: str | None = "b3s23"
) -> Workload:
    name = file.split(".")[0]
    return Workload(name, group, f"HashLife/{file}", 2**exponent, lifelib_rule=lifelib_rule)


def giant(name: str, exponent: int, threads_floor: float | None = None) -> Workload:
    arguments = None, "HashLife", "b3s23", 1.5, threads_floor
    return Workload(name, "giants", f"{name}.mc.gz", 2**exponent, *arguments)


def table(file: str, exponent: int, algorithm: str = "RuleLoader") -> Workload:
    return Workload(Path(file).stem, "tables", file, 2**exponent, algorithm=algorithm)


def larger(name: str, rule: str, side: int, generations: int, floor: float) -> Workload:
    arguments = f"{rule}:T{side},{side}", "Larger than Life", None, floor
    return Workload(name, "larger", soup(side), generations, *arguments)


WORKLOADS = [
    life_like("life-soup", 2048, "B3/S23", "b3s23", 3),
    Workload("lidka", "soups", LIDKA, 30_000, None, "QuickLife", "b3s23", 2),
    life_like("highlife-soup", 1024, "B36/S23", "b36s23", 2),
    life_like("isotropic-soup", 1024, "B3/S2-i34q", "b3s2-i34q", 3),
    ageing("brians-brain-soup", "/2/3", "g3b2s"),
    ageing("star-wars-soup", "345/2/4", "g4b2s345"),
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
    giant("caterpillar", 8, threads_floor=1.5),
    giant("centipede", 10, threads_floor=1.5),
    giant("gemini", 17, threads_floor=1.5),
    giant("0hd-demonoid-p438852", 17),
    giant("camelship-p3948264", 22),
    giant("caterloopillar-c17", 13),
    giant("pi", 30),
    table("WireWorld/primes.mc", 20),
    table("Loops/Evoloop.rle", 13),
    table("Self-Rep/JvN/N-compressed-replicator.rle", 20, "JvN"),
    table("Turmites/LangtonsAnt_LLRR.rle", 18),
    Workload("history-soup", "states", soup(256), 2**12, "LifeHistory", "RuleLoader", floor=8),
    Workload("nova", "states", "Generations/Nova.mcl", 2**18, NOVA, "Generations", floor=5),
    larger("range-5", "R5,C0,M1,S34..58,B34..45,NM", 1024, 200, 6),
    larger("circle", "R10,C0,M1,S97..168,B97..134,NC", 512, 100, 20),
    larger("range-100", "R100,C0,M1,S20201..40401,B20201..40401,NM", 2048, 20, 4),
    # These are compared with wlgol itself.
    Workload("large-soup", "own", soup(4096), 1000, "B3/S23", threads_floor=1.5),
    Workload("plane", "own", soup(2048), 1000, "B3/S23"),
    Workload("torus", "own", soup(2048), 1000, "B3/S23:T2048,2048"),
]

AUTO_CEILING = 1.2  # over the better engine, on rows that take longer than this:
AUTO_SECONDS = 0.05
TORUS_CEILING = 1.5
