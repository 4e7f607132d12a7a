"""The Bagging lab."""
