MESSAGES = {
    "newer": "{path} was written by a newer Sprag (format {found}; this one knows {known}).\n"
    "It was left untouched. Update Sprag to use it.",
}
