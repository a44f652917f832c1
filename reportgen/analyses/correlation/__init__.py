"""Correlations of pairs and matrices."""
