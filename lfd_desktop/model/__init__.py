"""What the user works on, and what follows from it. No Qt, no files."""
