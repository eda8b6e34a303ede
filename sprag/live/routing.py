"""Delegation during a session."""
