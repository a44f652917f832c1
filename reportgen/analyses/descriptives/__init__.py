"""The sample and its variables."""
