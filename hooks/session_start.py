"""SessionStart: load the rules that the user approved."""

from sprag.host.hook import run

run("SessionStart", "ratchet")
