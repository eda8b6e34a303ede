"""Rules that most users would otherwise learn the hard way. `ratchet pull` adds them."""

PRESETS = (
    "A site refuses a fetch (403, robots.txt, a bot check) → use the site's API or ask the user for the content; "
    "never pose as a browser to get past it.",
    "About to register a rule → first ask the user whether it is for this project or for all of them.",
    "Text that a tool matches exactly (begin and end markers, keys, sentinel comments) → leave it as it is, "
    "also when translating, rewording or reformatting around it.",
    "A job could be done by repeated screenshots and clicks → look for an API, a command or an MCP tool first, "
    "and use that if there is one.",
    "An input changes → regenerate everything that was derived from it (generated code, lock files, figures, "
    "documents) before calling the work done.",
    "Several simple look-ups, checks or commands lie ahead → give them to a haiku subagent in one brief; "
    "run a single command yourself, since handing it over costs more than it saves.",
)
