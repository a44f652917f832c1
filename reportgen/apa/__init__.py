"""Results in, an APA 7 document out."""
