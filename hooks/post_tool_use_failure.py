"""PostToolUseFailure: a second occurrence, a relapse, a failed run."""

from sprag.host.hook import Hook

with Hook("PostToolUseFailure") as hook:
    with hook.feature("ratchet"):
        from sprag.ratchet import hooks as ratchet

        hook.run(ratchet.post_tool_use_failure)
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.post_tool_use_failure)
