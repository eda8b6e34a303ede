"""PostToolUseFailure: a second occurrence, a relapse, a failed run."""

from sprag.host.hook import Hook

with Hook("PostToolUseFailure") as hook:
    with hook.feature("ratchet"):
        from sprag.ratchet.hooks.repeats import notice_relapse_or_repeat

        hook.run(notice_relapse_or_repeat)
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.show_receipts)
