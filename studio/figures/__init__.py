"""Clothed example people: bodies, poses, clothes, grooming and the studio they stand in.

Lengths are in metres. Z is up, a figure faces -Y, and the wearer's left is +X.
Colours are linear RGB in 0..1, except in `cast.json`, which gives sRGB hex codes.
"""
