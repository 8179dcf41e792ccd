"""Runs whole collections of patterns for 64 generations and counts those that match.

    python -m scripts.check_collections --golly
    python -m scripts.check_collections --lifewiki patterns.tar.xz answers.tsv

--golly compares the installed Golly's Life-like patterns with bgolly, cell for cell, and the rest
with bgolly's recorded populations and sizes. --lifewiki takes an archive or a folder of patterns,
and a table with the columns file, population, population_64, width_64 and height_64.
"""

import argparse
import csv
import sys
import tarfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from tests.formats import corpus

Outcomes = Iterator[tuple[str, corpus.Outcome]]


def golly() -> Outcomes:
    for path in corpus.golly_files():
        yield str(path), corpus.check_against_bgolly(path)
    for path in corpus.answers():
        yield str(path), corpus.check_against_answer(path)


def lifewiki(patterns: Path, answers: Path) -> Outcomes:
    files = dict(contents(patterns))
    with answers.open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            yield row["file"], corpus.check_against_row(files[row["file"]], row)


def contents(patterns: Path) -> Iterator[tuple[str, bytes]]:
    if patterns.is_dir():
        yield from ((path.name, path.read_bytes()) for path in patterns.rglob("*.*"))
        return
    with tarfile.open(patterns) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                yield Path(member.name).name, file.read()


def report(title: str, outcomes: Iterable[tuple[str, corpus.Outcome]]) -> bool:
    """Print each failure and the counts; return whether all was well."""
    counts: Counter[str] = Counter()
    for name, outcome in outcomes:
        if outcome.verdict == corpus.FAILED:
            print(f"{name}: {outcome.detail}", flush=True)
        counts[outcome.verdict] += 1
    print(f"{title}: {counts.total():,} files")
    for verdict, count in counts.most_common():
        print(f"{count:8,} {verdict}")
    return counts[corpus.MATCHED] > 0 and not counts[corpus.FAILED]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--golly", action="store_true")
    parser.add_argument("--lifewiki", nargs=2, type=Path, metavar=("PATTERNS", "ANSWERS"))
    args = parser.parse_args()
    if not (args.golly or args.lifewiki):
        parser.error("name a collection")
    passed = not args.lifewiki or report("LifeWiki", lifewiki(*args.lifewiki))
    passed &= not args.golly or report("Golly", golly())
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
