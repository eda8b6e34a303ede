"""What each feature does during a session: a function for each hook event, `(Event) -> Answer | None`.

These modules load on every tool call, so each imports its feature only once it knows that there is work.
"""
