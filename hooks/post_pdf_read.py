"""PostToolUse: turn a PDF, Hangul or RTF file that was read into text."""

from sprag.host.hook import Hook

with Hook("PostToolUse") as hook, hook.feature("documents"):
    from sprag.documents import hooks as documents

    hook.run(documents.replace_with_text)
