"""The real photos' rows, which training shares with evaluation."""

from pipeline.research.data import CATEGORY_OF_KIND, HELD_OUT, Row, rows

__all__ = ["CATEGORY_OF_KIND", "HELD_OUT", "Row", "rows"]
