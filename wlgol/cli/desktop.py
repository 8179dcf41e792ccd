"""`wlgol desktop`: add or remove the launcher, icon, MIME type and shell completions."""

import argparse
import re
import shlex

import shtab

from wlgol.cli.commands import build_parser
from wlgol.desktop import launcher
from wlgol.formats import library
from wlgol.formats.text import printable

# shtab has bash quote what a function offers only if the function's name holds "_file". Unquoted,
# a file named `$(command)` would run that command.
_BASH_FUNCTION = "_wlgol_files_and_library"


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
        paths = launcher.install({shell: _completions(shell) for shell in launcher.COMPLETIONS})
        lines = [f"wrote {path}" for path in paths]
        (zsh,) = (path.parent for path in paths if path.match(launcher.COMPLETIONS["zsh"]))
        lines.append(f"For zsh, put this before compinit: fpath+=({shlex.quote(str(zsh))})")
    print("\n".join(map(printable, lines)))
    return 0


def _completions(shell: str) -> str:
    """The shell's script, generated from the parser.

    The first argument is a command or a pattern. shtab can offer only one kind in one place, so it
    is given the commands, and a line in the shell's own language adds the patterns.
    """
    names = " ".join(library.names())
    patterns = {
        "bash": _BASH_FUNCTION,
        "fish": f"{shtab.FILE['fish']} {names}",
        "zsh": f"{{_files; compadd {names}}}",
    }
    parser = build_parser()
    parser._actions[:] = [action for action in parser._actions if action.metavar != "PATTERN"]
    _set_completers(parser, {"FILE": shtab.FILE, "FOLDER": shtab.DIRECTORY, "PATTERN": patterns})
    text = shtab.complete(parser, shell)
    if shell == "bash":
        return (
            f'{text}\n{_BASH_FUNCTION}() {{ compgen -f -W "{names}" -- "$1"; }}\n'
            f"_shtab_wlgol_pos_0_COMPGEN={_BASH_FUNCTION}\n"
        )
    if shell == "fish":
        text += f"\ncomplete -c wlgol -n _shtab_wlgol_using -a '{patterns['fish']}'\n"
        # Fish's own completion of files, -F, also works within quotes, where shtab's does not.
        files = re.escape(str(shtab.FILE["fish"]))
        text = re.sub(f'-xka "{files}"', "-rF", text)  # fish refuses -x with -F
        return re.sub(f"{files}(.*)", r"\1 -F", text)
    commands = "_describe 'wlgol commands' _commands"
    return (
        text.replace(commands, f"{commands}; {patterns['zsh']}")
        .replace("      esac", f"        *) {patterns['zsh']} ;;\n      esac")  # with no command
        .replace('"(*):', '"*:')  # or only the first of several patterns would be completed
    )


def _set_completers(parser: argparse.ArgumentParser, by_metavar: dict[str, object]) -> None:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _set_completers(command, by_metavar)
        elif action.metavar in by_metavar:
            # Until the line ends, no shell can tell `convert`'s FILE from one more PATTERN.
            kind = str(action.metavar) if action.option_strings else "PATTERN"
            vars(action)["complete"] = by_metavar[kind]
