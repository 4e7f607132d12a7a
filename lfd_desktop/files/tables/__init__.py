"""The table reader: bytes → a grid of cells → named columns → a role for each → points."""
