"""Sizes: a person's measurements, a shop's chart, and which size suits. Lengths here are real centimetres."""
