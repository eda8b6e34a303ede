MESSAGES = {
    "help": "remove a project's history, or all history before a day, for good",
    "project": "the project, by its whole name or its folder",
    "before": "everything before this local day (YYYY-MM-DD)",
    "dry_run": "only say what would be removed",
    "what": "say what to forget, with --project NAME, --before DATE or both.",
    "ambiguous": "several projects have that name. Nothing was removed; give one of these folders:\n  {projects}",
    "extent": "{requests} in {sessions} ({place}, before {time})",
    "confirm": "Remove {what}? This cannot be undone.",
    "read_only": "{path} cannot be written, so nothing was removed. Make it writable and try again.",
    "kept": "nothing was removed.",
    "would": "Would remove {what}.",
    "done": "Removed {what}. They will not be indexed again.\n"
    "Claude Code's own transcripts and your rules were not touched.",
    "copy": "{path}, a damaged store that was set aside, may still hold them. Delete it if that matters.",
}
