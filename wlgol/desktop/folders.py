"""Where wlgol keeps its files."""

from pathlib import Path

from platformdirs.unix import Unix

_FOLDERS = Unix("wlgol")


def settings_file() -> Path:
    return _FOLDERS.user_config_path / "settings.toml"


def recovery_folder() -> Path:
    return _FOLDERS.user_state_path / "recovery"


def pattern_folder() -> Path:
    return _FOLDERS.user_data_path / "patterns"


def golly_folders() -> list[Path]:
    return [folder / "Patterns" for folder in Unix("golly").iter_data_paths()]
