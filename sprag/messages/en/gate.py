MESSAGES = {
    "leads_out": "{link} is a link that leads out of the project's files, to {target}",
    "denied": "{link} is a link to {target}, which a permission rule keeps Claude from reading",
    "remedy": "Sprag does not follow it. If you trust the link, put a copy of its target in its place.",
}
