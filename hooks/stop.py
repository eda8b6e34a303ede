"""Stop: index, run the five checks, show receipts."""

from sprag.host.hook import Hook

with Hook("Stop") as hook:
    with hook.feature("upkeep"):
        from sprag.app import upkeep

        hook.run(upkeep.index_answer)
    with hook.feature("harness"):
        from sprag.harness import hooks as harness

        hook.run(harness.check_completion)
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.note_model)
        hook.run(routing.show_receipts)
    with hook.feature("statusline"):
        from sprag.statusline import hooks as statusline

        hook.run(statusline.show_waiting_warnings)
        hook.run(statusline.renew_figures)
    with hook.feature("tune"):
        from sprag.tune import hooks as tune

        hook.run(tune.note_scheduled_prompts)
