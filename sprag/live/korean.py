"""The Korean lint during a session."""
