"""Past a limit, the refusal comes within two seconds and without first taking the memory."""

import gzip
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import wlgol
from tests.formats.fuzzing import CASES

HUGE = str(CASES / "huge.mc.gz")  # 2^76 cells

# Processor time stands in for the clock, which a busy machine would stretch.
CAPS = {resource.RLIMIT_CPU: 2, resource.RLIMIT_AS: 200 << 20}


def capped(*arguments):
    def impose():
        for kind, cap in CAPS.items():
            resource.setrlimit(kind, (cap, cap))

    command = [sys.executable, *arguments]
    return subprocess.run(command, preexec_fn=impose, capture_output=True, text=True)


def refusal(*arguments):
    done = capped("-m", "wlgol", *arguments, "--max-memory", "8")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def test_a_gzip_bomb():
    Path("bomb").write_bytes(gzip.compress(b"b" * (16 << 20)) * 600)  # 10 GB
    assert refusal("run", "bomb") == "wlgol: bomb: the text passes the limit of 256 MiB\n"


def test_a_file_too_long():
    with open("long", "wb") as file:
        file.truncate(1 << 40)
    assert refusal("run", "long") == "wlgol: long: the text passes the limit of 256 MiB\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"x = 1, y = 1\n{10**11}o!", "in:2: a run of live cells passes the limit of 2^31"),
        ("[M2]\n*$\n4 1 3 0 0\n4 1 0 0 0", "in:3: node 2 refers to a node that is not before it"),
        (
            "[M2]\n*$\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 100_000)),
            "in:1024: a macrocell's side passes the limit of 2^1024",
        ),
        ("x = 1, y = 1\n" + "4000o16$" * 100_000, "memory"),
        ("#C\n" * 500_000 + "o!", "the comments"),
        ("> a\n" * 5_000_000, "in:1: this text is not a pattern"),
    ],
    ids=[
        "long run",
        "forward reference",
        "too deep",
        "too many cells",
        "too many comments",
        "prose",
    ],
)
def test_files_past_a_limit(text, cause):
    Path("in").write_text(text)
    assert cause in refusal("run", "in")


@pytest.mark.parametrize("output", ["a.rle", "a.rle.gz", "a.cells", "a.lif", "-"])
def test_too_many_cells_to_spell_out(output):
    cause = "the text passes the limit of 256 MiB; save it as macrocell (.mc)\n"
    assert refusal("convert", HUGE, output).endswith(cause)
    assert not list(Path().iterdir())


def test_too_many_cells_for_an_array(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # or numpy reserves memory for each core
    script = f"""
import wlgol
wlgol.set_max_memory(8)
try:
    wlgol.load({HUGE!r}).to_numpy()
except wlgol.LimitError as error:
    print(error)
"""
    assert capped("-c", script).stdout.startswith("the array needs more")


def test_a_soup_too_large():
    assert "a soup of that size" in refusal("run", "random:100000x100000")


def test_a_macrocell_is_never_expanded():
    assert capped("-m", "wlgol", "convert", HUGE, "a.mc", "--max-memory", "32").returncode == 0
    done = capped("-m", "wlgol", "run", "a.mc", "--json", "--max-memory", "32")
    assert f'"population": {2**76}' in done.stdout


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        ("a.rle", "bomb.zip/a.rle: the text passes the limit of 256 MiB"),
        ("Big.rule", "a rule file has at most 16 MiB"),
    ],
)
def test_a_zip_bomb(member, cause):
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(member, "w") as file:
            file.writelines([b"b" * (1 << 20)] * 257)
        if member != "a.rle":
            archive.writestr("a.rle", "#r Big\no!")
    assert cause in refusal("run", "bomb.zip")

    # The size in the directory is only a claim.
    whole, size = Path("bomb.zip").read_bytes(), (257 << 20).to_bytes(4, "little")
    Path("bomb.zip").write_bytes(whole.replace(size, (1000).to_bytes(4, "little")))
    assert "the zip is damaged" in refusal("run", "bomb.zip")


def test_work_that_has_filled_the_budget_can_be_saved():
    script = """
import contextlib, wlgol
wlgol.set_max_memory(8)
soups = []
with contextlib.suppress(wlgol.LimitError):
    while True:
        soups.append(wlgol.load(f"random:500x500:0.5:{len(soups)}"))
for name in "a.rle", "a.mc":
    wlgol.save(soups[0], name)
"""
    assert capped("-c", script).stderr == ""
    assert wlgol.load("a.rle") == wlgol.load("a.mc") == wlgol.load("random:500x500:0.5:0")
