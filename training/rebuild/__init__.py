"""Rebuilds the real photos' folder from pinned public sources and the split lists in `lists/`."""
