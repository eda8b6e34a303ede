"""A script for each hook. The launcher imports one, and it answers the payload on stdin."""
