"""Rules, patterns and the choice of engine."""
