"""SubagentStart: give a subagent the rules."""

from sprag.host.hook import Hook

with Hook("SubagentStart") as hook:
    with hook.feature("ratchet"):
        from sprag.ratchet.hooks.rules import brief_subagent

        hook.run(brief_subagent)
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.announce_caps)
