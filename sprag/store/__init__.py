"""`history.db`: the user's history, which outlives the transcripts. It holds tokens, never dollars."""
