"""A study and its prepared data in, results out."""
