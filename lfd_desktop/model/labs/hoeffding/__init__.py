"""The Hoeffding lab."""
