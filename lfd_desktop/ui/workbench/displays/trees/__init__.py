"""What the workbench shows of stumps, AdaBoost and trees."""
