"""What the workbench shows of support vector machines, kernel ridge and RBF networks."""
