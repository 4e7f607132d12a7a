"""The Repeat lab."""
