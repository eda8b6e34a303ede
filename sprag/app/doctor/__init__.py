"""The examinations of `sprag doctor`. They change nothing and need no package."""
