"""What the figures of models show."""
