"""Installs a rule file that was pasted or dropped, in the user's folder of rules."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from wlgol.app.storage import NewRule
from wlgol.errors import RuleError, WlgolError
from wlgol.formats.atomic import write_atomically
from wlgol.formats.rule_field import split_remark
from wlgol.life.rule import Rule, is_spelling, name_and_text, restore_rule
from wlgol.life.rule_places import RuleFile, file_stem, own_folder, read_rule_file


def new_rule(file: RuleFile | Path) -> NewRule:
    """Check the rule, and compare it with what its name means now. Nothing is written yet."""
    try:
        name, text = name_and_text(read_rule_file(file) if isinstance(file, Path) else file)
        rule = _compiled(name, text)
    except WlgolError as error:
        raise RuleError(f"Could not install the rule: {error}") from None

    # `file_stem` leaves no slash, so the name cannot lead out of the folder.
    folder, file_name = own_folder(), f"{file_stem(name)}.rule"
    path = os.path.join(folder.path, file_name)
    write = partial(_write, path, text)
    if os.path.lexists(path):
        with suppress(WlgolError):  # a file that cannot be read counts as a different one
            if (old := folder(file_name)) and name_and_text(old) == (name, text):
                return NewRule(name, None)
        return NewRule(name, write, replaces=f"{folder.short_path}/{file_name}")
    with suppress(WlgolError):
        if Rule(name) != rule:
            return NewRule(name, write, replaces=f"the one that {name} means now")
    return NewRule(name, write)


def _compiled(name: str, text: str) -> Rule | None:
    """None for a file that only gives colours, names and icons to a family of tables."""
    if is_spelling(name):
        raise RuleError(f"{name} is built in, so give the table another name")
    if split_remark(name) != (name, ""):
        raise RuleError(f"a pattern's header could not name it {name!r}")
    return None if name.endswith("-shared") else restore_rule(name, text)


def _write(path: str, text: str) -> None:
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_atomically(path, text.encode())
    except OSError as error:
        place = own_folder().short_path
        raise RuleError(f"Could not install the rule in {place}: {error.strerror}") from None
