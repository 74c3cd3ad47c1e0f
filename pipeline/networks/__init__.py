"""The backbone, and one file a network."""
