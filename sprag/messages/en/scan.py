MESSAGES = {
    "help": "index new transcripts now (every report does so by itself)",
    "quiet": "print nothing, and leave at once if a scan is running",
    "done": "The index is up to date: {n:,} sessions. Lines skipped: {skipped:,}.",
    "done_one": "The index is up to date: 1 session. Lines skipped: {skipped:,}.",
}
