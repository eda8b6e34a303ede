"""SubagentStart: give a subagent the rules."""

from sprag.host.hook import Hook

with Hook("SubagentStart") as hook:
    with hook.feature("ratchet"):
        from sprag.ratchet import hooks as ratchet

        hook.run(ratchet.subagent_start)
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.subagent_start)
