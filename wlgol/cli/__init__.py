"""The `wlgol` command: runs a subcommand, and turns whatever stops it into a status and a line."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from wlgol.cli.commands import parse_arguments
from wlgol.cli.console import UsageError, report
from wlgol.errors import WlgolError
from wlgol.life.rule_places import set_rule_folders

BAD_INPUT = 1
BAD_USAGE = 2
INTERRUPTED = 130

# Importing makes about this many objects and no garbage. With Python's usual collections, then and
# at exit, a short command takes a tenth longer.
_OBJECTS_PER_COLLECTION = 20_000


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # the process is ours
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        atexit.register(gc.freeze)
    status = 0
    try:
        status = _execute(sys.argv[1:] if argv is None else argv)
        print(end="", flush=True)  # so that a full disk or a closed pipe is noticed here
    except BrokenPipeError:  # whoever was reading has all that they want
        _abandon_output()
    except KeyboardInterrupt:
        return INTERRUPTED
    except UsageError as error:
        report(str(error))
        return BAD_USAGE
    except WlgolError as error:
        report(str(error))
        return BAD_INPUT
    except MemoryError:
        report("out of memory")
        return BAD_INPUT
    except OSError as error:
        cause = error.strerror or str(error)
        report(f"{error.filename}: {cause}" if error.filename else cause)
        _abandon_output()
        return BAD_INPUT
    return status


def _execute(argv: Sequence[str]) -> int:
    try:
        args = parse_arguments(argv)
    except SystemExit:  # argparse has printed the help or the version
        return 0
    set_rule_folders(getattr(args, "rules", None) or ())
    if getattr(args, "max_memory", None):
        from wlgol.life.memory import set_max_memory

        set_max_memory(args.max_memory)
    status: int = args.execute(args)
    return status


def _abandon_output() -> None:
    """Drop output that cannot be written, or Python would complain of it at exit."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
