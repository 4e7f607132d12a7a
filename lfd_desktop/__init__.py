"""LFD Desktop: a workbench for the "Learning From Data" course."""

__version__ = "0.1.0"
