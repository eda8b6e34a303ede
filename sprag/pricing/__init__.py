"""What a call cost, whether a cache was lost, and whether a context was reset."""
