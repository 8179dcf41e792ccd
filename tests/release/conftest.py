from tests.cli.conftest import command, in_empty_folder

__all__ = ["command", "in_empty_folder"]
