"""The scripts that a window offers. Only these two folders are ever looked in."""

import ast
import tokenize
from contextlib import suppress
from pathlib import Path

from xdg_base_dirs import xdg_data_home

_BEFORE_A_DOCSTRING = tokenize.ENCODING, tokenize.COMMENT, tokenize.NL


def user_folder() -> Path:
    return xdg_data_home() / "wlgol/scripts"


def find_scripts() -> dict[str, Path]:
    """Each script by its name. One of the user's takes the place of a shipped one of that name.

    A file whose name starts with "_" is no script, but a module for scripts to import.
    """
    folders = Path(__file__).with_name("shipped"), user_folder()
    paths = (path for folder in folders for path in folder.glob("[!._]*.py"))
    return {path.stem: path for path in paths if path.is_file()}


def title_of(path: Path) -> str:
    """The first line of the docstring, or else the name. Nothing is run, and no more is parsed."""
    with suppress(OSError, SyntaxError, ValueError, tokenize.TokenError), path.open("rb") as file:
        tokens = tokenize.tokenize(file.readline)
        first = next(token for token in tokens if token.type not in _BEFORE_A_DOCSTRING)
        text = ast.literal_eval(first.string) if first.type == tokenize.STRING else None
        if isinstance(text, str) and text.strip():
            return text.strip().splitlines()[0].removesuffix(".")
    return path.stem
