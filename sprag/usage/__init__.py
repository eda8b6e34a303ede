"""Where avoidable money went: waste, spikes and trends."""
