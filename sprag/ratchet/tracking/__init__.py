"""Whether a rule works: its track record from history, and the verdict on that record."""
