"""PostToolUse: turn a PDF that was read into text."""

from sprag.host.hook import run

run("PostToolUse", "documents")
