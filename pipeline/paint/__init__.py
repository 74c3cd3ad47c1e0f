"""Draws surfaces: the rasteriser, light and shadow."""
