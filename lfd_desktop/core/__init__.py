"""The mathematics, on arrays. No Qt, no files, no text for users.

Shapes: B runs side by side, N points, d inputs, D features. One run is a batch of one.
"""
