"""The statusline and its warnings during a session."""
