"""A 3D adult body, fitted to a photo."""
