"""Claude Code as Sprag meets it: its paths, its hooks and its settings."""
