"""The experiment, its settings and limits, and the points and features that follow from them."""
