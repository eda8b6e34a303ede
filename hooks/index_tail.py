"""PostToolBatch: in the background, index the session's tail and renew its score."""

from sprag.host.hook import run

run("PostToolBatch", "upkeep", "harness", "statusline")
