"""Sews real garments round bodies, drapes them by cloth simulation and photographs the result.

Space is in metres: x to the wearer's left, y backwards, z up. A *depth* is how far below the side of the
neck. A *column* runs across a sheet from -1 to 1: from right to left on the trunk, outwards on a limb.
"""
