"""The ratchet during a session."""
