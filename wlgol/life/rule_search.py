"""Finds a rule table by its name, or says where it was looked for.

Every rule's name passes through here, so the table family is imported only once a file is found.
"""

import os
from collections.abc import Sequence

from wlgol.errors import RuleError
from wlgol.life.dynamics import Dynamics
from wlgol.life.rule_names import UnknownRuleError, nearest_names
from wlgol.life.rule_places import (
    TABLE_SUFFIXES,
    FilePath,
    Folder,
    RuleFile,
    RuleSource,
    file_stem,
    installed_folders,
    nearby_folders,
    own_folder,
    user_folders,
)


class TableSearch:
    """The caller chooses the order of the places, as other meanings of a name lie between them."""

    def __init__(self, name: str, embedded: RuleSource | None, beside: FilePath | None) -> None:
        self._name, self._embedded, self._beside = name, embedded, beside
        self._files: list[RuleFile] = []  # found so far; all but the last only give looks

    def look_in(self, places: Sequence[RuleSource]) -> Dynamics | None:
        for place in places:
            for suffix in TABLE_SUFFIXES:
                if file := place(file_stem(self._name) + suffix):
                    from wlgol.life.families.tables.assembly import has_transitions

                    self._files.append(file)
                    if has_transitions(file):
                        return self._assemble()
        return None

    def built_in(self, name: str) -> Dynamics:
        from wlgol.life.families.tables.assembly import built_in_with

        return built_in_with(name, self._files)

    def failure(self) -> RuleError:
        if self._files:
            return RuleError(f"{self._files[0].origin}: there is no @TABLE or @TREE section")
        folders = self._folders()
        near = nearest_names(self._name, (name for each in folders for name in each.rule_names()))
        hint = f" (did you mean {' or '.join(near)}?)" if near else ""
        own = own_folder().path
        searched = [f.short_path for f in folders if f.path == own or os.path.isdir(f.path)]
        places = ", ".join(dict.fromkeys(["the pattern"] * bool(self._embedded) + searched))
        return UnknownRuleError(
            f"no rule is named {self._name!r}{hint}. {self._advice()}. Searched {places}"
        )

    def _advice(self) -> str:
        if self._name.endswith(TABLE_SUFFIXES):
            return "Name a table without its folder or extension, and give the folder with --rules"
        file_name = f"{file_stem(self._name)}.rule"
        for folder in nearby_folders(self._beside) + user_folders():
            if misnamed := folder.misnamed_file(file_stem(self._name)):
                return f"If it is the table in {misnamed}, rename that to {file_name}"
        place = own_folder().short_path
        return (
            f"If it is a table, paste its @RULE text in the window, or put {file_name} in {place}"
        )

    def _assemble(self) -> Dynamics:
        from wlgol.life.families.tables.assembly import table_from

        embedded = [self._embedded] if self._embedded else []
        return table_from(self._name, self._files, [*embedded, *self._folders()])

    def _folders(self) -> list[Folder]:
        return nearby_folders(self._beside) + user_folders() + installed_folders()
