"""The main page: choices, canvas, timeline and side panel."""
