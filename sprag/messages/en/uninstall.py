MESSAGES = {
    "help": "remove the statusline and the `sprag` command, and bring your own line back",
    "removed": "Removed the statusline from {path}.",
    "restored": "Your earlier statusline is back in {path}.",
    "absent": "There is no statusline in {path}.",
    "foreign": "The statusline in {path} is not Sprag's, so it was left as it is.",
    "embedded": "Your own statusline command in {path} runs sprag-statusline.sh. Take that out, then run this again.",
    "command": "Removed {path}.",
    "levers": "What `tune` applied stays in force ({ids}). To take it back, run `/sprag tune undo --all` in "
    "Claude Code before you remove the plugin.",
    "kept": "Your history stays in {folder}. `claude plugin uninstall sprag@sprag` removes the plugin itself.",
}
