MESSAGES = {
    "newer": "{path} was written by a newer Sprag (format {found}; this one knows {known}).\n"
    "It was left untouched. Update Sprag to use it.",
    "network_failed": "cannot use {path} ({cause}). It is on a network disk ({kind}), where locks may not work.\n"
    "Set SPRAG_HOME to a folder on a local disk, and move the files there.",
    "details_lost": "{n} transcripts were deleted after `report` had counted them, but before a full scan. "
    "Their cost is kept; their prompts, tool calls and failures are unknown.",
    "details_lost_one": "A transcript was deleted after `report` had counted it, but before a full scan. "
    "Its cost is kept; its prompts, tool calls and failures are unknown.",
    "rebuilt": "history.db was damaged. It is kept as {path}; {rows:,} rows were rescued from it, "
    "and the rest is read again from the transcripts that still exist.",
}
