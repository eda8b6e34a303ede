"""SessionStart: load the rules that the user approved."""

from sprag.host.hook import Hook

with Hook("SessionStart") as hook, hook.feature("ratchet"):
    from sprag.ratchet.hooks import repeats, rules

    hook.run(rules.load_rules)
    hook.run(repeats.announce_candidates)
