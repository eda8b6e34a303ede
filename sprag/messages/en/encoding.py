MESSAGES = {
    "not_utf8": "{path} is not UTF-8 (line {line}, column {column}); save it as UTF-8",
    "zero_bytes": "{path} is not UTF-8 text (it may be UTF-16); save it as UTF-8",
}
