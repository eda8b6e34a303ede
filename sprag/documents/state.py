"""The files that doc2md keeps under SPRAG_HOME. Conversions are not among them: they lie in the project's `.sprag/`."""

from __future__ import annotations

from sprag.host.kept import SESSION, USER, Mark, Value

# By a file's stamp and real path: the model was told of this version when the user named it.
ANNOUNCED = Mark(SESSION, "doc2md-named-{}-{}", from_history=True)
# By path: the model was given this PDF's text in place of the file.
PDF_REPLACED = Mark(SESSION, "doc2md-text-{}", from_history=True)
# By path: the next Read of this PDF gets the file itself.
PDF_ORIGINAL_OFFERED = Mark(SESSION, "doc2md-original-{}", from_history=True)
# By agent: it was told how to convert a PDF that the hook may not read.
RESTRICTED_PDF_TOLD = Mark(SESSION, "doc2md-restricted-pdf-{}")
# By a file's stamp and real path: this version held a hook up, and gave nothing.
TOO_SLOW = Mark(USER, "doc2md-slow-{}-{}", from_history=True)
# By the path that `doc2md -o` wrote: the source's path and the output's digest, so that it may be written again.
OUTPUT: Value[list[str]] = Value("doc2md", "{}")
