"""PostToolUseFailure: a second occurrence, a relapse, a failed run."""

from sprag.host.hook import run

run("PostToolUseFailure", "ratchet", "routing")
