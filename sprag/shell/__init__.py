"""What a command line runs: `parse` finds the commands in it, `kinds` says what each one does."""
