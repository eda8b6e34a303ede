"""The statusline. `view` gathers what is known, `segments` words it and `layout` fits it.

Drawing never opens the store: `upkeep` runs in hooks and after a scan, and leaves small files for it.
"""
