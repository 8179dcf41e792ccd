"""Reads the settings file, which need not exist."""

from wlgol.app.settings import Settings, parse_settings
from wlgol.desktop.folders import settings_file


def read_settings() -> tuple[Settings, tuple[str, ...]]:
    """The settings, and a line for each mistake in them."""
    path = settings_file()
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        import tomllib

        settings, mistakes = parse_settings(tomllib.loads(text))
    except FileNotFoundError:
        return Settings(), ()
    except OSError as error:
        settings, mistakes = Settings(), [error.strerror or str(error)]
    except ValueError as error:  # TOML's own errors name the line
        settings, mistakes = Settings(), [str(error)]
    return settings, tuple(f"{path}: {mistake}" for mistake in mistakes)
