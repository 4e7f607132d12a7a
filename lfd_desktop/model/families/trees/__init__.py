"""Models that ask whether one input is above a threshold: a stump, a boosted vote of stumps, and a tree."""
