"""Timings, in units of one ResNet-50 pass on the same machine."""
