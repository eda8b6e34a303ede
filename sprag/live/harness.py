"""The five checks during a session."""
