"""The try-on tab."""
