"""Feeds mutated pattern and rule files to the readers, and writes back the patterns they accept.

    scripts/test-sanitised -m scripts.fuzz --seconds 600

A mutant that ends in a new way is kept and mutated further. Each input is saved before it is tried,
so a crash leaves the culprit in the file named at the start. Add it to tests/formats/test_fuzz.py.
"""

import argparse
import os
import random
import tempfile
import time

import wlgol
from tests.formats import fuzzing as pattern_files
from tests.tables import fuzzing as rule_files

MAX_MEMORY = 256
RULES = None, None, None, None, None, "/2/5:T40,30", "LifeHistory"  # in place of the file's own
SLOW_SECONDS = 25 if os.environ.get("WLGOL_CHECKED") else 5  # sanitisers slow it about fivefold
LONGEST_KEPT = 4096


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=60, help="of processor time")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    args = parser.parse_args()

    wlgol.set_max_memory(MAX_MEMORY)
    dice = random.Random(args.seed)
    pools = {kind: kind.samples() for kind in (pattern_files, rule_files)}
    endings, count = set(), 0
    with tempfile.NamedTemporaryFile(prefix="wlgol-fuzz-", buffering=0, delete=False) as latest:
        print(f"seed {args.seed}; the latest input is in {latest.name}", flush=True)
        while (start := time.process_time()) < args.seconds:
            kind = dice.choice((pattern_files, pattern_files, rule_files))
            pool = pools[kind]
            data = kind.mutated(dice.choice(pool), pool, dice)
            latest.seek(0)
            latest.truncate(latest.write(data))
            if kind is rule_files:
                ending = kind.check(data)
            else:
                ending = kind.check(data, dice.choice(RULES), keep_marks=dice.random() < 0.5)
            assert time.process_time() - start < SLOW_SECONDS, "too slow"
            if ending not in endings and len(data) <= LONGEST_KEPT:
                endings.add(ending)
                pool.append(data)
            count += 1
    os.unlink(latest.name)
    print(f"{count:,} inputs, {len(endings)} different endings, no faults")


if __name__ == "__main__":
    main()
