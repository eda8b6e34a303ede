"""Finds work that a cheaper subagent can take, and measures what came of handing it over."""
