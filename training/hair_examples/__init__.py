"""Fits the advisor's probes, and pairs faces with the built-in cuts. Only numbers are written."""
