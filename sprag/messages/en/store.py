MESSAGES = {
    "newer": "{path} was written by a newer Sprag (format {found}; this one knows {known}).\n"
    "It was left untouched. Update Sprag to use it.",
    "rebuilt": "history.db was damaged. It is kept as {path}; {rows:,} rows were rescued from it, "
    "and the rest is read again from the transcripts that still exist.",
}
