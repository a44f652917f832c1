"""Models, as templates see them."""
