"""What belongs to the report as a whole."""
