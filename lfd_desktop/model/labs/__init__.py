"""What each lab computes: `NAME/settings.py` declares its settings, `NAME/studies.py` lists a study for each view."""
