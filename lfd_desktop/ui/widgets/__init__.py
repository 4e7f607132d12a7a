"""Parts that are written once and used by every page."""
