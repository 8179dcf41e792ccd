"""wlgol against bgolly and lifelib, side by side: `python -m benchmarks.peers --help`."""
