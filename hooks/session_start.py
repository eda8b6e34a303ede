"""SessionStart: load the rules, and tell the user of new ones that the repository brings."""

from sprag.host.hook import Hook

with Hook("SessionStart") as hook, hook.feature("ratchet"):
    from sprag.ratchet.hooks import repeats, rules

    hook.run(rules.load_rules)
    hook.run(rules.announce_rule_files)
    hook.run(repeats.announce_candidates)
