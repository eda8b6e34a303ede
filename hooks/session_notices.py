"""SessionStart: everything but the ratchet rules, which need a hook's whole context allowance."""

from sprag.host.hook import Hook

with Hook("SessionStart") as hook:
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.load_routes)
    with hook.feature("tune"):
        from sprag.tune import hooks as tune

        hook.run(tune.bring_held_prompt)
    with hook.feature("handoff"):
        from sprag.handoff import hooks as handoff

        hook.run(handoff.announce_handoff)
    with hook.feature("statusline"):
        from sprag.statusline import hooks as statusline

        hook.run(statusline.session_start)
    with hook.feature("harness"):
        from sprag.harness import hooks as harness

        hook.run(harness.show_first_score)
    with hook.feature("upkeep"):
        from sprag.app import upkeep

        hook.run(upkeep.scan_and_tell_trouble)
