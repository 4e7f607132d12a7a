"""What a lesson holds, and the scenes and claims in its steps."""
