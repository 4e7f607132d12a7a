"""The Growth lab."""
