"""Failures that come back: how they are found, what fixed them, and the rule that is drafted from each."""
