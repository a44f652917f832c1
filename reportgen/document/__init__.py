"""The format-neutral document that every writer renders. Knows no statistics."""
