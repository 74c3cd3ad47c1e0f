"""Haircuts as strands: grown on a sitter, lit, and drawn as a front and a back layer.

Lengths are in metres, except in `cuts.json`, which gives millimetres. The origin is between the
centres of the eyeballs; Z is up, the sitter faces -Y, and the wearer's left is +X.
"""
