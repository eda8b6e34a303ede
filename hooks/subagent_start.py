"""SubagentStart: give a subagent the rules."""

from sprag.host.hook import run

run("SubagentStart", "ratchet", "routing")
