"""Tables in; documents and CSV in and out. No Qt."""
