MESSAGES = {
    "banner": "Demo: a made-up history. Nothing of yours is read or changed.\n",
    "unsupported": "--demo works with: {commands}.",
}
