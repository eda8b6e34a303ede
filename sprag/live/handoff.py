"""The handoff during a session."""
