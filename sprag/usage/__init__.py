"""What the work cost: prices, reports, spikes and waste."""
