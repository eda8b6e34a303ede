"""What a call cost, whether a cache was lost, and whether a context was reset."""

CACHE_SECONDS = {"5m": 300, "1h": 3600}  # by TTL
CHARS_PER_TOKEN = 4  # for an estimate, where the transcript gives no count
