"""The labs. The module or package `NAME` lists a `LabView` for each view, as `VIEWS`."""
