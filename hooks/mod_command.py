"""Run by `register.js`: answer `/sprag` where Claude Code has mods."""

import json

from sprag.app import mod
from sprag.host.hook import read_event

if event := read_event():
    for reply in mod.replies(event):
        print(json.dumps(reply), flush=True)
