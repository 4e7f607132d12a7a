"""The preview of a table, with the choices that decide how it is read."""

from lfd_desktop.ui.import_dialog.dialog import ImportDialog

__all__ = ["ImportDialog"]
