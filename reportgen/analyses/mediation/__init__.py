"""Indirect associations through one or more mediators."""
