"""Plots described as plain data in, pictures out."""
