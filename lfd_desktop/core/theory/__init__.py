"""Bounds, growth functions, the binomial, and statistics over many runs."""
