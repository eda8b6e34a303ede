"""The only code that knows the format of Claude Code's logs: finds them and turns their lines into events."""
