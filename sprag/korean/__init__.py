"""The Korean prose lint. `lint.check` is the way in; the rules and word lists are the files in `rules/`."""
