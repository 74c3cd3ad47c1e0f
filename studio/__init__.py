"""Makes the training pictures and the built-in examples. The app does not need it."""
