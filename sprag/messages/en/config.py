MESSAGES = {
    "unread": "{path} changed, and the packages that read it are not installed yet. Run `{sprag} setup`.",
    "invalid": "{path} is not valid ({cause}).\nThe file was left as it was. Correct it, then run the command again.",
    "not_utf8": "line {detail} is not UTF-8; save the file as UTF-8",
    "unknown_key": "{detail}: no such setting",
}
