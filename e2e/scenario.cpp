// Runs scenarios.
