"""Fitting and measuring: one run, many candidates, and fresh samples."""
