MESSAGES = {
    "help": "merge another machine's history, or bring in the JavaScript Sprag's state",
    "folder": "the JavaScript Sprag's state folder (default: claude-token-saver in the usual places)",
    "no_folder": "{path} is not a folder.",
    "nothing": "Found no claude-token-saver folder; name it with --from. "
    "Its ratchet.md and CLAUDE.md block need no import.",
    "title": "From {path}, which was not changed:",
    "rules": "Delegation rules",
    "dismissals": "Dismissals",
    "ledger": "Ledger runs",
    "preferences": "Preferences",
    "aliases": "Model aliases",
    "new": "Imported",
    "known": "Already here",
    "skipped": "Skipped",
    "why_skipped": "Skipped: its Opus tier, a version 1 ledger, "
    "dismissals in projects with no history here, incomplete entries.",
    "its_estimate": "Its ledger's ~{usd} is its own estimate: it is shown apart and never added to Sprag's figure.",
    "on_trial": "The rules start on trial: `{sprag} route-scan rules` lists them.",
    "model_file": "At the next scan Sprag writes its own {path}, and keeps the old one as a backup.",
    "hooks_active": "The JavaScript Sprag is still active in {path} ({names}), so notices would come twice.\n"
    "Remove those entries, or run its own `uninstall`.",
    "unreadable": "{path} was left out ({cause}). Correct it and import again.",
    "not_an_object": "it is not a JSON object",
}
