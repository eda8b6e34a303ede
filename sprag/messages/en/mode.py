MESSAGES = {
    "help": "choose how the statusline looks, and the language",
    "words": "icon|text, verbose|compact, timer|no-timer, color|no-color, en|ko, "
    "24h|7d (the period of the caching saving), ttl=auto|5m|1h, budget=USD|off, segments=A,B|all, reset",
    "current": "Mode: {words}\nChange it with `{sprag} mode WORD…`: {choices}",
    "saved": "Saved. Mode: {words}",
    "unknown": "`{word}` is not a mode, so nothing was saved. The words are: {choices}",
    "bad_window": "`{word}` is not between 1h and 366d, so nothing was saved.",
    "bad_budget": "`{value}` is not an amount in dollars, so nothing was saved. Write budget=100 or budget=off.",
    "bad_segment": "there is no segment `{name}`, so nothing was saved. The segments are {names}.",
}
