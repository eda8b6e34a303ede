"""What spans features: the command line, `/sprag`, the overview, reports, the HTML page, doctor and upkeep."""
