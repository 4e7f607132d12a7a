"""The Descent lab: ways down a typed surface E(u, v)."""
