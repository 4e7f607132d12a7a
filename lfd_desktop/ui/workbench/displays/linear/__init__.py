"""What the workbench shows of linear models."""
