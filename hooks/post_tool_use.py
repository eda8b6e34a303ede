"""PostToolUse: a delegated run's start or end, Korean prose written by a shell command."""

from sprag.host.hook import run

run("PostToolUse", "routing", "korean")
