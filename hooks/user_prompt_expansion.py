"""UserPromptExpansion: answer `/sprag` with no model call."""

from sprag.host.hook import run

run("UserPromptExpansion", "slash")
