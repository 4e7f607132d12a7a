"""The labs. Each package lists a `LabView` for each of its views, and `page.py` lists the packages."""
