"""Comparisons of models that were fitted to the same rows."""
