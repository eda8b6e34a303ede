MESSAGES = {
    "done": "Done.",
    "still_running": "This takes longer, and goes on in the background. The answer will come with your next prompt.",
    "finished": "Your earlier `{sprag}` has finished:\n{answer}",
    "cut": "… The rest is cut. Run the command in a shell to see it all.",
    "failed": "Sprag could not run the command ({cause}). `sprag doctor` in a shell names the remedy.",
}
