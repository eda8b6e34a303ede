"""SessionStart: everything but the ratchet rules, which need a hook's whole context allowance."""

from sprag.host.hook import run

run("SessionStart", "routing", "handoff", "statusline", "harness", "upkeep")
