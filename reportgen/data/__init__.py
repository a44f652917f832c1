"""A study and its data file in, prepared variables and design matrices out."""
