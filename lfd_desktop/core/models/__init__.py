"""Hypothesis sets, one file for each family."""
