"""UserPromptSubmit: delegation hints, receipts, named documents and warnings."""

from sprag.host.hook import run

run("UserPromptSubmit", "routing", "documents", "statusline", "slash")
