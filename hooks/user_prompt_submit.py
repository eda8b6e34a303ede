"""UserPromptSubmit: a cold prompt, rules added meanwhile, delegation hints, receipts, named documents and warnings."""

from sprag.host.hook import Hook

with Hook("UserPromptSubmit") as hook:
    with hook.feature("tune"):
        from sprag.tune import hooks as tune

        hook.run(tune.hold_cold_prompt)
    with hook.feature("ratchet"):
        from sprag.ratchet.hooks import learning, repeats, rules

        hook.run(rules.note_request)
        hook.run(rules.send_new_rules)
        hook.run(repeats.tell_subagent_news)
        hook.run(learning.hint_at_enforcing)
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.show_receipts)
        hook.run(routing.hint_at_request)
    with hook.feature("documents"):
        from sprag.documents import hooks as documents

        hook.run(documents.convert_named_documents)
    with hook.feature("statusline"):
        from sprag.statusline import hooks as statusline

        hook.run(statusline.warn_with_prompt)
    with hook.feature("handoff"):
        from sprag.handoff import hooks as handoff

        hook.run(handoff.use_up_handoff)
    with hook.feature("slash"):
        from sprag.app import slash

        hook.run(slash.show_late_answers)
