"""Upkeep during a session."""
