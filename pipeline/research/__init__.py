"""Measurements and user studies. The app runs without them."""
