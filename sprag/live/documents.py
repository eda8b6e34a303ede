"""doc2md during a session."""
