"""PreToolUse: a rule at its trigger, a subagent's caps, the Korean lint."""

from sprag.host.hook import Hook

with Hook("PreToolUse") as hook:
    with hook.feature("ratchet"):
        from sprag.ratchet.hooks.rules import enforce_rules

        hook.run(enforce_rules)
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.enforce_caps)
        hook.run(routing.prepare_launch)
    with hook.feature("korean"):
        from sprag.korean import hooks as korean

        hook.run(korean.lint_edit)
