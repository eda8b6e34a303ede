"""Tables, from the lines on a page and the alignment of its text.

`ruled` and `aligned` find where a table lies. `grid` then has `columns`, `header` and `rows` work out its cells,
and judges whether the result is a table at all.
"""
