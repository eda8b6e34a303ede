"""Settings that lower the bill: each is replayed on the user's history, applied at their word, and measured after."""
