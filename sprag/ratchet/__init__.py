"""The ratchet: a failure that comes back becomes a rule, and each rule keeps a record of whether it works.

`rules/` holds the rule file, triggers and levels. `repeats/` finds candidates and drafts their rules, `learning/`
gets others from what the user says, and `tracking/` counts how each rule has done since. `rules/` reads none of them.
"""
