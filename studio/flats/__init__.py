"""Flat garments from sewing patterns, with exact parts and control points. Lengths are centimetres."""
