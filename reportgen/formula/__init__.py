"""Model formulas and row expressions: parsed, never run as Python."""
