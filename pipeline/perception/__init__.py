"""Reading people and garments from photos."""
