"""UserPromptSubmit: rules added meanwhile, delegation hints, receipts, named documents and warnings."""

from sprag.host.hook import run

run("UserPromptSubmit", "ratchet", "routing", "documents", "statusline", "slash")
