"""PostToolBatch: in the background, index the session's tail and renew its score."""

from sprag.host.hook import Hook

with Hook("PostToolBatch") as hook:
    with hook.feature("upkeep"):
        from sprag.app import upkeep

        hook.run(upkeep.pause_indexing)
        hook.run(upkeep.index_session)
    with hook.feature("harness"):
        from sprag.harness import hooks as harness

        hook.run(harness.renew_score)
    with hook.feature("statusline"):
        from sprag.statusline import hooks as statusline

        hook.run(statusline.warn_during_turn)
        hook.run(statusline.renew_figures)
