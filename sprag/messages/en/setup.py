MESSAGES = {
    "help": "download Sprag's pinned packages now, rather than on first need",
    "group": "one group only; `documents` stands for all but `cli` (default: all)",
    "rebuild": "build again even if it is marked ready",
    "ready": "The `{group}` packages are ready.",
}
