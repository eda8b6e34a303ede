"""PreToolUse: a rule at its trigger, a subagent's caps, the Korean lint."""

from sprag.host.hook import run

run("PreToolUse", "ratchet", "routing", "korean")
