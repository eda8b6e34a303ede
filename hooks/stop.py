"""Stop: index, run the five checks, show receipts."""

from sprag.host.hook import run

run("Stop", "upkeep", "harness", "routing", "statusline")
