"""Margins and kernels: support vector machines, kernel ridge and RBF networks."""
