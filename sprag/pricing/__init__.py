"""What a call cost, whether a cache was lost, and whether a context was reset."""

CHARS_PER_TOKEN = 4  # for an estimate, where the transcript gives no count
