"""The five checks. `work` follows a session's events, `checks` scores it, and `block` edits CLAUDE.md."""
