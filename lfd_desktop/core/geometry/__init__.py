"""The shapes of boundaries."""
