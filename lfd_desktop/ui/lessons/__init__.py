"""Lessons in the window: following one, its card and diagrams, and writing one."""
