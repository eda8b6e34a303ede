MESSAGES = {
    "unread": "{path} changed, and the packages that read it are not installed yet. Run `{sprag} setup`.",
    "invalid": "{path} is not valid ({cause}).\nThe file was left as it was. Correct it, then run the command again.",
    "not_utf8": "line {line} is not UTF-8; save the file as UTF-8",
    "unknown_key": "{field}: no such setting",
}
