"""Measures sizing on clothed studio bodies whose measurements are known."""
