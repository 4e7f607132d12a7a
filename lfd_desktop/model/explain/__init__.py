"""Sentences and spelled numbers for users."""
