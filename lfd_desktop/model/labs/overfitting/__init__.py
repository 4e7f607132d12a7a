"""The Overfitting lab."""
