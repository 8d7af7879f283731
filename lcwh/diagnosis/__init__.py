"""Findings about curves, read from the views, and their sentences."""
