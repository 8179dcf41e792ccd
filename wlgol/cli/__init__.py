"""The `wlgol` command, with one module for each subcommand."""
