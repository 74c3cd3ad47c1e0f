"""Sews a garment to fit a body, and lets it hang."""
