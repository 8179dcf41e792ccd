"""Shell completions, generated from the parser."""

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
    _mark(parser, {"FILE": shtab.FILE, "PATTERN": patterns})
    # The first argument is a command or a pattern, but shtab offers only the commands there.
    bash = f"""
_wlgol_patterns() {{ compgen -f -W "{names}" -- "$1"; }}
_shtab_wlgol_pos_0_COMPGEN=_wlgol_patterns
"""
    return shtab.complete(parser, shell, preamble=bash if shell == "bash" else "")


def _mark(parser: argparse.ArgumentParser, by_metavar: dict[str, object]) -> None:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _mark(command, by_metavar)
        elif action.metavar in by_metavar:
            vars(action)["complete"] = by_metavar[str(action.metavar)]
