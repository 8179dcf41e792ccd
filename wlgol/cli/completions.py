"""Shell completions, generated from the parser.

The first argument is a command or a pattern. shtab can offer only one kind in one place, so it is
given the commands, and a line in each shell's own language adds the patterns.
"""

import argparse

import shtab

from wlgol.cli.commands import build_parser
from wlgol.formats import library


def script(shell: str) -> str:
    names = " ".join(library.names())
    patterns = {
        "bash": "_wlgol_patterns",
        "fish": f"{shtab.FILE['fish']} {names}",
        "zsh": f"{{_files; compadd {names}}}",
    }
    parser = build_parser()
    parser._actions[:] = [action for action in parser._actions if action.metavar != "PATTERN"]
    _mark(parser, {"FILE": shtab.FILE, "FOLDER": shtab.DIRECTORY, "PATTERN": patterns})
    text = shtab.complete(parser, shell)
    if shell == "bash":
        return (
            f'{text}\n_wlgol_patterns() {{ compgen -f -W "{names}" -- "$1"; }}\n'
            "_shtab_wlgol_pos_0_COMPGEN=_wlgol_patterns\n"
        )
    if shell == "fish":
        return f"{text}\ncomplete -c wlgol -n __fish_use_subcommand -a '{patterns['fish']}'\n"
    commands = "_describe 'wlgol commands' _commands"
    return text.replace(commands, f"{commands}; {patterns['zsh']}")


def _mark(parser: argparse.ArgumentParser, by_metavar: dict[str, object]) -> None:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _mark(command, by_metavar)
        elif action.metavar in by_metavar:
            vars(action)["complete"] = by_metavar[str(action.metavar)]
