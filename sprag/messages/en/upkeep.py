MESSAGES = {
    "fetching": "Sprag is downloading its pinned packages in the background, once. `{sprag}` works meanwhile.",
    "config": "Sprag keeps its last good settings: {problem}",
    "fault": "Sprag had a fault ({where}), which blocked nothing. `{sprag} doctor` has the details.",
}
