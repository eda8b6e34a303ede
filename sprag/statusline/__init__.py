"""The statusline. `view` gathers what is known, `segments` words it and `layout` fits it.

Drawing never opens the store: `totals` and `activity` run in hooks and leave small files for it.
"""

TOTALS = "totals"  # in the user's memory
ACTIVITY = "activity"  # in a session's
