"""What each lab computes. `NAME/settings.py` declares its settings, and `catalogue.py` lists its studies."""
