"""Arrays, geometry, masks, tensors and files. It knows nothing of clothes."""
