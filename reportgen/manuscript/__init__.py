"""Checks the statistics in a finished manuscript against current results."""
