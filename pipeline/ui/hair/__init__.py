"""The hairstyle tab."""
