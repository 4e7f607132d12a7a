"""Linear models: PLA, pocket, gradient descent and solving, on any fixed features."""
