"""Dressing: control points, styles, warps, layout and the picture."""
