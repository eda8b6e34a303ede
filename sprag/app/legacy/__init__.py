"""Reads what the JavaScript Sprag (once claude-token-saver) left on this machine. Never writes to it."""
