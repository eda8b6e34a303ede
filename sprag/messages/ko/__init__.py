"""Korean messages, a file for each area."""
