"""PostToolBatch: end a reminder, hint at a stretch, answer a refused Office read."""

from sprag.host.hook import run

run("PostToolBatch", "ratchet", "routing", "documents")
