"""Variants of the families for rows that depend on each other: mixed models, and a series with AR(1) errors."""
