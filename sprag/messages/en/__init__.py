"""English messages, a file for each area."""
