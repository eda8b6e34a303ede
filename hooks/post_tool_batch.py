"""PostToolBatch: end a reminder, hint at a stretch, answer a refused Office read."""

from sprag.host.hook import Hook

with Hook("PostToolBatch") as hook:
    with hook.feature("ratchet"):
        from sprag.ratchet import hooks as ratchet

        hook.run(ratchet.post_tool_batch)
    with hook.feature("routing"):
        from sprag.routing import hooks as routing

        hook.run(routing.post_tool_batch)
    with hook.feature("documents"):
        from sprag.documents import hooks as documents

        hook.run(documents.post_tool_batch)
