"""Arrays in, frozen results out. Knows no spec, label or file."""
