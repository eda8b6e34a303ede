"""PostToolBatch: end a reminder, hint at a stretch, answer a refused Office read."""

from sprag.host.hook import Hook

with Hook("PostToolBatch") as hook:
    with hook.feature("ratchet"):
        from sprag.ratchet.hooks import repeats, rules

        hook.run(rules.end_reminders)
        hook.run(rules.send_new_rules)
        hook.run(repeats.notice_unreported_failures)
        hook.run(repeats.tell_subagent_news)
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.note_denial_read)
        hook.run(routing.hint_at_stretch)
    with hook.feature("documents"):
        from sprag.documents import hooks as documents

        hook.run(documents.convert_refused_reads)
