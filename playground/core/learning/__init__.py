"""Training: losses, updates, runs, and how well a network does."""
