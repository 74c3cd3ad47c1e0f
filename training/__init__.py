"""Data sets, losses, the training loop and evaluation. The app does not need them."""
