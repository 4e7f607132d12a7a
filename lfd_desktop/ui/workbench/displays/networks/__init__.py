"""What the workbench shows of a neural network."""
