"""What the ratchet does during a session, in one file for each of its parts."""
