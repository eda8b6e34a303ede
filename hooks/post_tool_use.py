"""PostToolUse: a delegated run's start or end, Korean prose written by a shell command."""

from sprag.host.hook import Hook

with Hook("PostToolUse") as hook:
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.show_receipts)
    with hook.feature("korean"):
        from sprag.korean import hooks as korean

        hook.run(korean.lint_shell_writes)
