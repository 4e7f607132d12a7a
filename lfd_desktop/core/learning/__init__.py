"""How weights are learned: the driver, update rules, losses and solvers."""
