"""`/sprag learn`: what the user keeps having to say becomes a rule.

`evidence.py` gathers the user's words and `digest.py` lays them out for the model, which `brief.py` instructs.
`checks.py` tests what the model sends back, and `proposals.py` keeps what passes as candidates.
"""
