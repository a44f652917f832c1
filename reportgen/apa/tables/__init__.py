"""Results in, APA tables out."""
