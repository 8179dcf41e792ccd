"""What a window starts for the action `script:NAME`: `python -m wlgol.scripting NAME`.

The status is 0 whenever the window has been told how the script ended.
"""

import runpy
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from wlgol.errors import WindowError, WlgolError
from wlgol.scripting.catalogue import find_scripts, user_folder
from wlgol.scripting.client import window
from wlgol.scripting.messages import LONGEST_TEXT


def run(name: str) -> str | None:
    """Run a script, and return what went wrong, if anything did."""
    if (path := find_scripts().get(name)) is None:
        return f"There is no script {name}.py in {user_folder()}"
    sys.argv = [str(path)]
    sys.path.append(str(path.parent))  # last, so that a script named random.py hides no module
    try:
        runpy.run_path(str(path), run_name="__main__")
    except KeyboardInterrupt:  # from Esc
        pass
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            raise
        return str(ending.code)
    except Exception as error:
        if not isinstance(error, WindowError):  # such as a closed tab, which is no bug to look for
            traceback.print_exception(error)
        return _with_line(error, path)
    return None


def _with_line(error: Exception, script: Path) -> str:
    """The error, at the innermost line that is in the script or in a module beside it."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(Path(frame.filename), frame.lineno) for frame in frames]
    text = str(error)
    if isinstance(error, SyntaxError):
        places.append((Path(error.filename or ""), error.lineno))
        text = error.msg
    if not isinstance(error, WlgolError):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    own = [f"{path.name}, line {line}" for path, line in places if path.parent == script.parent]
    return f"{own[-1] if own else script.name}: {text}"


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # even if the window ignores it
    with suppress(KeyboardInterrupt):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])  # the window blocked it
        parent = window()  # before the script can change the environment that names it
        if failure := run(sys.argv[1]):
            parent._request("fail", failure[:LONGEST_TEXT])
    signal.signal(signal.SIGINT, signal.SIG_IGN)
