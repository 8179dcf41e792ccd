"""Where wlgol keeps its files."""

from pathlib import Path

from xdg_base_dirs import xdg_config_home, xdg_data_dirs, xdg_data_home, xdg_state_home


def settings_file() -> Path:
    return xdg_config_home() / "wlgol/settings.toml"


def choices_file() -> Path:
    return xdg_state_home() / "wlgol/choices.json"


def recovery_folder() -> Path:
    return xdg_state_home() / "wlgol/recovery"


def pattern_folder() -> Path:
    return xdg_data_home() / "wlgol/patterns"


def golly_folders() -> list[Path]:
    folders = dict.fromkeys((xdg_data_home(), *xdg_data_dirs()))
    return [folder / "golly/Patterns" for folder in folders]
