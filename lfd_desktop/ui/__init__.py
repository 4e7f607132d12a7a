"""The window. The only package that imports Qt."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # pyqtgraph would take any other binding that it finds first
