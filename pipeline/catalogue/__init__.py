"""Styles a whole table of garments on a folder of people, by rule."""
