"""The five checks. `work` follows a session's events, `checks` scores it, and `block` edits CLAUDE.md."""

CHIP = "harness"  # the live score's name in a session's memory
