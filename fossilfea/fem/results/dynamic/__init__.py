"""Results of a solid in motion: its modes, and its response to loads that vary."""
