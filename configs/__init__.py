"""Shipped files without data: the APA 7 style and the JSON Schemas."""
