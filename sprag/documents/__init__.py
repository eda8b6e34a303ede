"""doc2md: documents become Markdown.

`conversions` decides where a result is kept, `child` starts `worker` under `limits`, and the worker hands the file
to the reader of its format. What a reader adds to a document's own text is for the model, and so is English.
"""
