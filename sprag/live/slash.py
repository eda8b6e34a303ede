"""`/sprag` during a session."""
