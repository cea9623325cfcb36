"""What the interfaces offer: training, scoring and export, and the arguments that they take."""
