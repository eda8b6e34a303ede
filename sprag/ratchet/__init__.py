"""The ratchet: a failure that comes back becomes a rule, and each rule keeps a record of whether it works."""
