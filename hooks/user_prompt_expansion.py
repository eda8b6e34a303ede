"""UserPromptExpansion: answer `/sprag` with no model call."""

from sprag.host.hook import Hook

with Hook("UserPromptExpansion") as hook, hook.feature("slash"):
    from sprag.app import slash

    hook.run(slash.answer_command)
