"""A data file in, a table of named columns out."""
