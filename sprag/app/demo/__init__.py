"""`--demo`: runs a command on a made-up history, in a folder of its own. The user's data is left alone."""
