"""The HTML report: one page with no script and nothing to fetch. `figures` gathers; the rest only draws."""
