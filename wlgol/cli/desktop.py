"""wlgol desktop: add or remove the launcher, icon, MIME type and shell completions."""

import argparse
import shlex

from wlgol.cli import completions
from wlgol.desktop import launcher
from wlgol.formats.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        choices=("install", "uninstall"),
        help="add or remove this user's launcher, icon, file type and shell completions",
    )


def execute(args: argparse.Namespace) -> int:
    if args.action == "uninstall":
        lines = [f"removed {path}" for path in launcher.uninstall()] or ["nothing was installed"]
    else:
        paths = launcher.install(
            {shell: completions.script(shell) for shell in launcher.COMPLETIONS}
        )
        lines = [f"wrote {path}" for path in paths]
        (zsh,) = (path.parent for path in paths if path.match(launcher.COMPLETIONS["zsh"]))
        lines.append(f"For zsh, put this before compinit: fpath+=({shlex.quote(str(zsh))})")
    print("\n".join(map(printable, lines)))
    return 0
